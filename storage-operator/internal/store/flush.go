package store

const flushFile = "flushed.json"

type flushRecord struct {
	Writer string `json:"writer"`
}

// Flush puts the volume's content on disk, and records that it holds all that a writer, which has ended, wrote.
func (v Volume) Flush(writer string) error {
	if flushed, err := v.Flushed(writer); flushed || err != nil {
		return err
	}
	if err := v.store.syncAll(); err != nil {
		return err
	}
	return v.store.writeJSON(v.path(flushFile), flushRecord{Writer: writer})
}

// Flushed reports whether the last Flush was for a writer.
func (v Volume) Flushed(writer string) (bool, error) {
	record, err := readJSON[flushRecord](v.store, v.path(flushFile))
	return record != nil && record.Writer == writer, err
}
