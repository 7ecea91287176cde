package lint

import (
	"maps"
	"path"
	"slices"

	"gdnetlint/internal/model"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/project"
	"gdnetlint/internal/tree"
)

// origin is how a game came into the workspace, which decides where its partner may lie.
type origin struct {
	// boundary is the folder at which the search for its partner stops.
	boundary string
	// named is set if the user chose it or its repository. A folder of clones names none of them.
	named bool
}

func (w *Workspace) originOf(found *project.Project, asked string) origin {
	if repository := w.finder.Repository(found.Root); repository != "" {
		return origin{repository, w.finder.Repository(asked) != ""}
	}
	boundary := found.Root
	for _, dir := range []string{asked, w.options.WorkDir} {
		if dir != "" && project.Within(boundary, dir) {
			boundary = dir
		}
	}
	return origin{boundary, true}
}

// pair links the checked games with each other, with their neighbours and with the projects that are open beside them.
func (w *Workspace) pair() {
	all := slices.Clone(w.Checked)
	if slices.ContainsFunc(all, func(game *model.Game) bool {
		return len(w.options.Open) > 0 && len(game.Ops.Endpoints()) > 0 && !game.Tree.HostsAndJoins()
	}) {
		all = w.addOpen(all)
	}
	for _, game := range slices.Clone(all) {
		if len(game.Ops.Endpoints()) > 0 {
			all = w.addNeighbours(game, all)
		}
	}
	all = slices.DeleteFunc(all, w.pairedByHand)
	slices.SortFunc(all, byRoot)
	var links []*pairing.Link
	links, w.ties = pairing.Pair(treesOf(all...), w.distance)
	links = append(links, w.connectConfigured()...)
	model.Link(slices.DeleteFunc(slices.Collect(maps.Values(w.games)), func(game *model.Game) bool { return game == nil }), links)
}

func treesOf(games ...*model.Game) []*tree.Game {
	trees := make([]*tree.Game, len(games))
	for i, game := range games {
		trees[i] = game.Tree
	}
	return trees
}

func (w *Workspace) addOpen(all []*model.Game) []*model.Game {
	for _, target := range w.findTargets(w.options.Open) {
		if game := w.model(target.project); game != nil && !slices.Contains(all, game) {
			all, w.origins[game] = append(all, game), w.originOf(target.project, target.dir)
		}
	}
	return all
}

func (w *Workspace) addNeighbours(game *model.Game, all []*model.Game) []*model.Game {
	boundary := w.origins[game].boundary
	neighbours, launchers := w.finder.Nearby(game.Project, boundary)
	game.AddLaunchers(launchers)
	for _, neighbour := range neighbours {
		if other := w.model(neighbour); other != nil && !slices.Contains(all, other) {
			all, w.origins[other] = append(all, other), origin{boundary: boundary}
		}
	}
	return all
}

func (w *Workspace) distance(from, to *tree.Game) (distance pairing.Distance, inSight bool) {
	client, server := w.games[from.Project], w.games[to.Project]
	distance.Apart = !project.Within(server.Root, w.origins[client].boundary)
	if distance.Apart && (!w.origins[client].named || !w.origins[server].named) {
		return distance, false
	}
	distance.Repositories = w.repositoriesWithout(client.Root, server.Root) + w.repositoriesWithout(server.Root, client.Root)
	return distance, true
}

// repositoriesWithout counts the repositories, submodules and worktrees that hold one folder and not another.
func (w *Workspace) repositoriesWithout(dir, other string) (count int) {
	for dir = w.finder.Repository(dir); dir != "" && !project.Within(other, dir); dir = w.finder.Repository(path.Dir(dir)) {
		count++
	}
	return count
}
