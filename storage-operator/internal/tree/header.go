package tree

import (
	"archive/tar"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	xattrRecord = "SCHILY.xattr."
	// socketRecord marks a FIFO that stands for a socket, for which tar has no type.
	socketRecord = "FLOTILLA.socket"
)

// A PAX key cannot hold "=". This is GNU tar's way around it.
var (
	escapeXattr   = strings.NewReplacer("%", "%25", "=", "%3D")
	unescapeXattr = strings.NewReplacer("%25", "%", "%3D", "=")
)

var (
	tarTypes = map[uint32]byte{
		unix.S_IFREG: tar.TypeReg, unix.S_IFDIR: tar.TypeDir, unix.S_IFLNK: tar.TypeSymlink, unix.S_IFCHR: tar.TypeChar,
		unix.S_IFBLK: tar.TypeBlock, unix.S_IFIFO: tar.TypeFifo, unix.S_IFSOCK: tar.TypeFifo,
	}
	fileTypes = map[byte]uint32{
		tar.TypeReg: unix.S_IFREG, tar.TypeDir: unix.S_IFDIR, tar.TypeSymlink: unix.S_IFLNK, tar.TypeChar: unix.S_IFCHR,
		tar.TypeBlock: unix.S_IFBLK, tar.TypeFifo: unix.S_IFIFO,
	}
)

func headerOf(e *entry, path string) *tar.Header {
	header := &tar.Header{
		Format: tar.FormatPAX, Typeflag: tarTypes[e.kind()], Name: path, Linkname: e.target,
		Mode: int64(e.stat.Mode &^ unix.S_IFMT), Uid: int(e.stat.Uid), Gid: int(e.stat.Gid), ModTime: time.Unix(e.stat.Mtim.Unix()),
		PAXRecords: map[string]string{},
	}
	switch e.kind() {
	case unix.S_IFREG:
		header.Size = e.stat.Size
	case unix.S_IFDIR:
		header.Name += "/"
	case unix.S_IFCHR, unix.S_IFBLK:
		header.Devmajor, header.Devminor = int64(unix.Major(e.stat.Rdev)), int64(unix.Minor(e.stat.Rdev))
	case unix.S_IFSOCK:
		header.PAXRecords[socketRecord] = "1"
	}
	for name, value := range e.xattrs {
		header.PAXRecords[xattrRecord+escapeXattr.Replace(name)] = value
	}
	return header
}

func entryOf(header *tar.Header, name string) (*entry, error) {
	kind, known := fileTypes[header.Typeflag]
	if !known {
		return nil, fmt.Errorf("unsupported type %q", header.Typeflag)
	}
	if kind == unix.S_IFIFO && header.PAXRecords[socketRecord] != "" {
		kind = unix.S_IFSOCK
	}
	if min(header.Uid, header.Gid) < 0 || int64(max(header.Uid, header.Gid)) >= math.MaxUint32 {
		return nil, errors.New("the owner is out of range")
	}
	modified, err := unix.TimeToTimespec(header.ModTime)
	e := &entry{name: name, target: header.Linkname, xattrs: map[string]string{}, stat: unix.Stat_t{
		Mode: kind | uint32(header.Mode&0o7777), Uid: uint32(header.Uid), Gid: uint32(header.Gid), Size: header.Size,
		Rdev: unix.Mkdev(uint32(header.Devmajor), uint32(header.Devminor)), Atim: modified, Mtim: modified,
	}}
	for key, value := range header.PAXRecords {
		if xattr, ok := strings.CutPrefix(key, xattrRecord); ok {
			e.xattrs[unescapeXattr.Replace(xattr)] = value
		}
	}
	return e, err
}

// splitPath returns the names along an archive's path; none for its top.
func splitPath(path string) ([]string, error) {
	if path == "." || path == "./" {
		return nil, nil
	}
	names := strings.Split(strings.TrimSuffix(strings.TrimPrefix(path, "./"), "/"), "/")
	for _, name := range names {
		if name == "" || name == "." || name == ".." {
			return nil, fmt.Errorf("%.200q is not a plain relative path", path)
		}
	}
	return names, nil
}
