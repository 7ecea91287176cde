package api

// RollbackUse is a member's part in a simulation that is rewound and run again.
type RollbackUse uint8
