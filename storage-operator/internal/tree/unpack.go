package tree

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// Unpack creates a tree from an archive, which must begin with the directory
// "." and list each directory directly before its content, as Pack does. An
// entry can therefore only ever land in a directory that Unpack has made.
func Unpack(ctx context.Context, r io.Reader, parent *os.File, name string, kind Kind) error {
	u := &unpacker{archive: tar.NewReader(r), kind: kind, top: name, dirs: []dir{dirOf(parent)}, buffer: make([]byte, bufferSize)}
	defer func() {
		for _, opened := range u.dirs[1:] {
			opened.close()
		}
	}()
	for ctx.Err() == nil {
		header, err := u.archive.Next()
		switch {
		case errors.Is(err, io.EOF) && len(u.entries) == 0:
			return errors.New("the archive is empty")
		case errors.Is(err, io.EOF):
			return u.leaveUntil(0)
		case err != nil:
			return err
		}
		if err := u.add(ctx, header); err != nil {
			return fmt.Errorf("archive entry %.200q: %w", header.Name, err)
		}
	}
	return ctx.Err()
}

type unpacker struct {
	archive *tar.Reader
	kind    Kind
	top     string
	buffer  []byte
	// entries are the directories being filled, from the top down. Each lies in
	// the dir of the same index and is open as the next.
	entries []*entry
	dirs    []dir
}

func (u *unpacker) add(ctx context.Context, header *tar.Header) error {
	path, err := splitPath(header.Name)
	if err != nil {
		return err
	}
	if (len(path) == 0) != (len(u.entries) == 0) || len(path) == 0 && header.Typeflag != tar.TypeDir {
		return errors.New(`the first entry, and no other, must be the directory "."`)
	}
	path = slices.Insert(path, 0, u.top)
	depth, name := len(path)-1, path[len(path)-1]
	if depth > len(u.entries) || !slices.EqualFunc(u.entries[:depth], path[:depth], func(e *entry, name string) bool { return e.name == name }) {
		return errors.New("it does not follow its directory")
	}
	if err := u.leaveUntil(depth); err != nil {
		return err
	}
	parent := u.dirs[depth]
	if header.Typeflag == tar.TypeLink {
		target, err := splitPath(header.Linkname)
		if err != nil {
			return err
		}
		return u.dirs[0].link(slices.Insert(target, 0, u.top), parent, name)
	}
	e, err := entryOf(header, name)
	if err != nil {
		return err
	}
	if u.kind == Layer {
		e.dropOverlayState()
	}
	if !e.isDir() {
		return parent.create(e, func(fd int) error { return u.copyContent(ctx, fd, e.stat.Size) })
	}
	if depth > MaxDepth {
		return errTooDeep
	}
	made, err := parent.makeDir(name)
	if err == nil {
		u.entries, u.dirs = append(u.entries, e), append(u.dirs, made)
	}
	return err
}

// leaveUntil finishes directories until only depth of them are open.
func (u *unpacker) leaveUntil(depth int) error {
	for last := len(u.entries) - 1; last >= depth; last-- {
		e := u.entries[last]
		u.dirs[last+1].close()
		u.entries, u.dirs = u.entries[:last], u.dirs[:last+1]
		if err := u.dirs[last].apply(e); err != nil {
			return err
		}
	}
	return nil
}

var zeros [bufferSize]byte

// copyContent leaves holes for runs of zeros, so that sparse files stay small.
func (u *unpacker) copyContent(ctx context.Context, fd int, size int64) error {
	for offset := int64(0); offset < size; {
		if err := ctx.Err(); err != nil {
			return err
		}
		chunk := u.buffer[:min(size-offset, bufferSize)]
		if _, err := io.ReadFull(u.archive, chunk); err != nil {
			return err
		}
		if bytes.Equal(chunk, zeros[:len(chunk)]) && offset+int64(len(chunk)) < size {
			offset += int64(len(chunk))
			continue
		}
		for len(chunk) > 0 {
			n, err := unix.Pwrite(fd, chunk, offset)
			if err != nil {
				return err
			}
			chunk, offset = chunk[n:], offset+int64(n)
		}
	}
	return nil
}
