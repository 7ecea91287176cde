package project

import (
	"maps"
	"path"
	"sync"
)

// Cache keeps the projects, parsed files and folder listings of one file system from run to run.
// It never looks for changes itself: its owner calls [Cache.Forget]. A nil Cache keeps nothing.
type Cache struct {
	lock      sync.Mutex
	documents map[string]*document
	listings  map[string]listing
	projects  map[string]*Project
	models    map[string]any
	parses    int
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{documents: map[string]*document{}, listings: map[string]listing{}, projects: map[string]*Project{}, models: map[string]any{}}
}

// Changed drops a file whose text has changed. It must not be called during a run.
func (c *Cache) Changed(name string) {
	delete(c.documents, name)
	maps.DeleteFunc(c.projects, func(root string, p *Project) bool { return Within(name, root) && !p.noteChange(name) })
}

// Forget drops a file or folder that was created, renamed or deleted, with all below it. It must not be called during a run.
func (c *Cache) Forget(name string) {
	clear(c.projects)
	maps.DeleteFunc(c.documents, func(other string, _ *document) bool { return Within(other, name) })
	maps.DeleteFunc(c.models, func(root string, _ any) bool { return Within(root, name) })
	maps.DeleteFunc(c.listings, func(dir string, _ listing) bool { return Within(dir, name) || Within(name, dir) })
}

// DropModels keeps only the parsed files and the listings. It must not be called during a run.
func (c *Cache) DropModels() {
	if c != nil {
		clear(c.projects)
		clear(c.models)
	}
}

// Parses counts the files that have been read into the cache.
func (c *Cache) Parses() int { return c.parses }

// HandOn leaves what was built from the project for the next run with the same cache, and returns what the last one left.
func (p *Project) HandOn(model any) (previous any) {
	if p.cache != nil {
		previous, p.cache.models[p.Root] = p.cache.models[p.Root], model
	}
	return previous
}

func (p *Project) document(name string) *document {
	c := p.cache
	if c == nil {
		return p.readDocument(name)
	}
	c.lock.Lock()
	doc := c.documents[name]
	c.lock.Unlock()
	if doc == nil {
		doc = p.readDocument(name)
		c.lock.Lock()
		defer c.lock.Unlock()
		c.documents[name] = doc
		c.parses++
	}
	return doc
}

// isParsed reports whether a file has a syntax that the package reads, as opposed to plain text.
func isParsed(name string) bool {
	return isSource(name) || Ext(name) == ".cfg" || path.Base(name) == settingsName
}
