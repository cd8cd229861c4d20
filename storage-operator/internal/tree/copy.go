package tree

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// Copy makes an independent copy of a tree, sharing blocks where the file
// system can. Whiteouts and overlay attributes are copied like any other data.
func Copy(ctx context.Context, to, from *os.File, name string) error {
	return newBuilder(ctx, to, name, false).build(dirOf(to), []dir{dirOf(from)}, name, nil)
}

// Squash builds the tree that overlayfs shows for layers, of which the first is
// the top. Files are hard links into the layers, so neither may ever change.
func Squash(ctx context.Context, to *os.File, layers []*os.File, name string) error {
	sources := make([]dir, len(layers))
	for i, layer := range layers {
		sources[i] = dirOf(layer)
	}
	return newBuilder(ctx, to, name, true).build(dirOf(to), sources, name, nil)
}

type builder struct {
	ctx     context.Context
	parent  dir
	top     string
	squash  bool
	open    opener
	helpers chan struct{}

	mu sync.Mutex
	// linked holds the first path of each inode that has several.
	linked map[inode][]string
}

func newBuilder(ctx context.Context, parent *os.File, top string, squash bool) *builder {
	return &builder{
		ctx: ctx, parent: dirOf(parent), top: top, squash: squash, open: dir.openSettled,
		helpers: make(chan struct{}, min(2*runtime.GOMAXPROCS(0), 16)),
		linked:  map[inode][]string{},
	}
}

// build makes the directory name in to, from its namesakes in sources.
func (b *builder) build(to dir, sources []dir, name string, path []string) error {
	if len(path) > MaxDepth {
		return errTooDeep
	}
	top, stack, err := b.openStack(sources, name)
	defer func() {
		for _, source := range stack {
			source.close()
		}
	}()
	if err != nil {
		return err
	}
	made, err := to.makeDir(name)
	if err != nil {
		return err
	}
	defer made.close()
	if err := b.fill(made, stack, path); err != nil {
		return err
	}
	return to.apply(top)
}

// openStack opens the directories that overlayfs merges under one name, and
// returns the metadata that it shows for them.
func (b *builder) openStack(sources []dir, name string) (top *entry, stack []dir, err error) {
	for _, source := range sources {
		e, err := source.stat(name)
		if errors.Is(err, unix.ENOENT) {
			continue
		} else if err != nil {
			return nil, stack, err
		}
		if !e.isDir() {
			break
		}
		opened, err := source.openDir(name)
		if err != nil {
			return nil, stack, err
		}
		stack = append(stack, opened)
		if err := readXattrs(e, int(opened), unix.Flistxattr, unix.Fgetxattr); err != nil {
			return nil, stack, err
		}
		if top == nil {
			top = e
		}
		if e.xattrs[opaqueXattr] == "y" {
			break
		}
	}
	if top == nil {
		return nil, stack, pathError("open", name, unix.ENOTDIR)
	}
	if b.squash {
		top.dropOverlayState()
		delete(top.xattrs, opaqueXattr)
	}
	return top, stack, nil
}

func (b *builder) fill(to dir, stack []dir, path []string) (err error) {
	topmost := map[string]int{}
	for i, source := range slices.Backward(stack) {
		names, err := source.names()
		if err != nil {
			return err
		}
		for _, name := range names {
			topmost[name] = i
		}
	}
	var group errgroup.Group
	defer func() {
		if helperErr := group.Wait(); err == nil {
			err = helperErr
		}
	}()
	for _, name := range slices.Sorted(maps.Keys(topmost)) {
		if err := b.ctx.Err(); err != nil {
			return err
		}
		sources := stack[topmost[name]:]
		e, err := sources[0].stat(name)
		switch {
		case err != nil:
		case e.isDir():
			err = b.maybeInParallel(&group, func() error { return b.build(to, sources, name, child(path, name)) })
		case b.squash:
			err = b.share(to, sources[0], e)
		default:
			err = b.copyKeepingLinks(to, sources[0], e, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) maybeInParallel(group *errgroup.Group, work func() error) error {
	select {
	case b.helpers <- struct{}{}:
		group.Go(func() error {
			defer func() { <-b.helpers }()
			return work()
		})
		return nil
	default:
		return work()
	}
}

func (b *builder) share(to, from dir, e *entry) error {
	if e.isWhiteout() {
		return nil
	}
	err := from.link([]string{e.name}, to, e.name)
	if errors.Is(err, unix.EMLINK) {
		return b.copyEntry(to, from, e)
	}
	return err
}

func (b *builder) copyKeepingLinks(to, from dir, e *entry, path []string) error {
	if !e.isLinked() {
		return b.copyEntry(to, from, e)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if first, seen := b.linked[e.inode()]; seen {
		return b.parent.link(first, to, e.name)
	}
	b.linked[e.inode()] = slices.Concat([]string{b.top}, path, []string{e.name})
	return b.copyEntry(to, from, e)
}

func (b *builder) copyEntry(to, from dir, e *entry) error {
	return from.read(e, b.open, func(source int) error {
		return to.create(e, func(target int) error {
			if e.stat.Blocks*512 >= e.stat.Size {
				return copyRange(target, source, 0, e.stat.Size)
			}
			return copySparse(target, source, e.stat.Size)
		})
	})
}

// copyRange reflinks where the file system can.
func copyRange(to, from int, start, end int64) error {
	for start < end {
		offset := start
		n, err := unix.CopyFileRange(from, &start, to, &offset, int(min(end-start, 1<<30)), 0)
		if err != nil {
			return err
		} else if n == 0 {
			return io.ErrUnexpectedEOF
		}
	}
	return nil
}

func copySparse(to, from int, size int64) error {
	for end := int64(0); ; {
		start, err := unix.Seek(from, end, unix.SEEK_DATA)
		if errors.Is(err, unix.ENXIO) {
			return unix.Ftruncate(to, size)
		} else if err != nil {
			return err
		}
		if end, err = unix.Seek(from, start, unix.SEEK_HOLE); err != nil {
			return err
		}
		if err := copyRange(to, from, start, end); err != nil {
			return err
		}
	}
}
