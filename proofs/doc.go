// Package proofs tests the rules' claims against a real Godot. docs/proofs.md describes the suite and its files.
package proofs
