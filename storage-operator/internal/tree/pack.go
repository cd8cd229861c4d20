package tree

import (
	"archive/tar"
	"context"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Kind says what the overlay attributes in a tree mean.
type Kind bool

const (
	// Plain is a tree whose overlay attributes are its user's data.
	Plain Kind = false
	// Layer is a tree that will be mounted. Of its overlay attributes, only
	// those that mean the same on every host travel in an archive.
	Layer Kind = true
)

const bufferSize = 256 << 10

// Pack writes a tree as a tar archive. The same tree always gives the same bytes.
func Pack(ctx context.Context, w io.Writer, parent *os.File, name string, kind Kind) error {
	archive, buffer := tar.NewWriter(w), make([]byte, bufferSize)
	linked := map[inode]string{}
	err := walk(ctx, dirOf(parent), name, nil, func(parent dir, e *entry, names []string) error {
		path := joinPath(names)
		if e.isLinked() {
			if first, seen := linked[e.inode()]; seen {
				return archive.WriteHeader(&tar.Header{Format: tar.FormatPAX, Typeflag: tar.TypeLink, Name: path, Linkname: first})
			}
			linked[e.inode()] = path
		}
		return parent.read(e, dir.openSettled, func(fd int) error {
			if kind == Layer {
				e.dropOverlayState()
			}
			header := headerOf(e, path)
			if err := archive.WriteHeader(header); err != nil || header.Size == 0 {
				return err
			}
			_, err := io.CopyBuffer(archive, io.LimitReader(fileReader(fd), header.Size), buffer)
			return err
		})
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

// fileReader reads a descriptor without the set-up that an os.File costs.
type fileReader int

func (fd fileReader) Read(buffer []byte) (int, error) {
	n, err := unix.Read(int(fd), buffer)
	if n <= 0 && err == nil {
		err = io.ErrUnexpectedEOF
	}
	return max(n, 0), err
}
