package tree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// walk visits a tree in order of names, each directory before its content.
func walk(ctx context.Context, parent dir, name string, path []string, visit func(parent dir, e *entry, path []string) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	e, err := parent.stat(name)
	if err != nil {
		return err
	}
	if err := visit(parent, e, path); err != nil || !e.isDir() {
		return err
	}
	if len(path) > MaxDepth {
		return errTooDeep
	}
	opened, err := parent.openDir(name)
	if err != nil {
		return err
	}
	defer opened.close()
	names, err := opened.names()
	for i := 0; err == nil && i < len(names); i++ {
		err = walk(ctx, opened, names[i], child(path, names[i]), visit)
	}
	return err
}

// Fingerprint returns a value that changes with any write to a tree, without
// reading its files. It rests on inode change times, which nobody can set.
func Fingerprint(ctx context.Context, parent *os.File, name string) (string, error) {
	hash, begun := sha256.New(), false
	err := walk(ctx, dirOf(parent), name, nil, func(_ dir, e *entry, path []string) error {
		begun = true
		_, err := fmt.Fprintf(hash, "%d %d %d %d %s\x00", len(path), e.stat.Ino, e.stat.Size, e.stat.Ctim.Nano(), e.name)
		return err
	})
	if begun && (errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)) {
		return "", ErrBusy // An entry has been removed or replaced since it was listed.
	}
	return hex.EncodeToString(hash.Sum(nil)), err
}
