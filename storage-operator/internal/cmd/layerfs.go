package cmd

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/layerfs"
	"flotilla.dev/storage-operator/internal/registry"
	"flotilla.dev/storage-operator/internal/store"
)

type layerfsFlags struct {
	root, name, image string
	insecure          bool
}

// Layerfs returns the layerfs command.
func Layerfs() *cobra.Command {
	var f layerfsFlags
	cmd := &cobra.Command{
		Use:   "layerfs",
		Short: "Use build caches on a machine without Kubernetes",
		Long:  "Use build caches on a machine without Kubernetes.\n\nEach flag defaults to a variable: --storage-root to LAYERFS_STORAGE_ROOT, and so on.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },

		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return defaultFromEnvironment(cmd.Flags()) },
	}
	cmd.PersistentFlags().StringVar(&f.root, "storage-root", "/var/lib/flotilla/layerfs", "Directory of the store")
	cmd.AddCommand(f.mountCommand(), f.umountCommand(), f.pruneCommand())
	return cmd
}

func defaultFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "LAYERFS_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !flag.Changed && err == nil {
			if err = flag.Value.Set(value); err != nil {
				err = fmt.Errorf("%s: %w", variable, err)
			}
		}
	})
	return err
}

func (f *layerfsFlags) addTargetFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.name, "name", "default", "Name of the cache")
	flags.StringVar(&f.image, "image", "", "Image to pull from and push to, with your Docker credentials")
	flags.BoolVar(&f.insecure, "insecure", false, "Allow plain HTTP and unverified certificates for --image")
}

func (f *layerfsFlags) target(args []string) (target layerfs.Target, err error) {
	if len(validation.IsDNS1123Subdomain(f.name)) > 0 {
		return target, fmt.Errorf("--name %.64q must be up to 253 lower-case letters, digits, '-' and '.'", f.name)
	}
	target.Name = f.name
	if len(args) > 0 {
		if target.Dir = args[0]; target.Dir == "" {
			return target, errors.New("DIR is empty")
		}
	}
	if f.image != "" {
		if target.Image, err = registry.NewImage(f.image, authn.DefaultKeychain, f.insecure); err != nil {
			return target, fmt.Errorf("--image: %w", err)
		}
	}
	return target, nil
}

// withTarget checks the flags before it touches the store.
func (f *layerfsFlags) withTarget(args []string, use func(*layerfs.Session, layerfs.Target) error) error {
	target, err := f.target(args)
	if err != nil {
		return err
	}
	return f.withSession(func(session *layerfs.Session) error { return use(session, target) })
}

func (f *layerfsFlags) withSession(use func(*layerfs.Session) error) error {
	if os.Geteuid() != 0 {
		return errors.New("layerfs needs root, to mount file systems and keep files' owners")
	}
	session, err := layerfs.Open(f.root)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(session)
}

func (f *layerfsFlags) mountCommand() *cobra.Command {
	var octal string
	var plainCopy bool
	cmd := &cobra.Command{
		Use:   "mount [DIR]",
		Short: "Mount a writable view of a cache, and print its directory",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			perms, err := strconv.ParseUint(octal, 8, 9)
			if err != nil {
				return fmt.Errorf("--mode must be octal permissions from 0 to 0777, not %q", octal)
			}
			mode := v1alpha1.ModeOverlay
			if plainCopy {
				mode = v1alpha1.ModeDirectory
			}
			return f.withTarget(args, func(session *layerfs.Session, target layerfs.Target) error {
				dir, err := session.Mount(cmd.Context(), target, mode, os.FileMode(perms))
				if err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), dir)
				}
				return err
			})
		},
	}
	f.addTargetFlags(cmd.Flags())
	cmd.Flags().StringVar(&octal, "mode", "0750", "Permissions of the directory, in octal")
	cmd.Flags().BoolVar(&plainCopy, "copy", false, "Hand out a plain copy (mode Directory) instead of an overlay")
	return cmd
}

func (f *layerfsFlags) umountCommand() *cobra.Command {
	var commit bool
	var maxLayers int
	cmd := &cobra.Command{
		Use:   "umount [DIR]",
		Short: "Unmount a view, and print the ID of the cache's snapshot",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if maxLayers < 2 || maxLayers > store.MaxLayers {
				return fmt.Errorf("--max-layers must be from 2 to %d, not %d", store.MaxLayers, maxLayers)
			}
			return f.withTarget(args, func(session *layerfs.Session, target layerfs.Target) error {
				result, err := session.Unmount(cmd.Context(), target, commit, maxLayers)
				if err == nil && !result.Found {
					cmd.PrintErrln("Nothing was mounted.")
				}
				if err == nil && result.Snapshot != nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Snapshot.ID)
				}
				return err
			})
		},
	}
	f.addTargetFlags(cmd.Flags())
	cmd.Flags().BoolVar(&commit, "commit", false, "Keep the changes as the cache's new snapshot; without it they are dropped")
	cmd.Flags().IntVar(&maxLayers, "max-layers", 16, "Most layers that a snapshot has before it is squashed")
	return cmd
}

func (f *layerfsFlags) pruneCommand() *cobra.Command {
	var unusedTTL time.Duration
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove the layers that nothing needs",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if unusedTTL < 0 {
				return errors.New("--unused-ttl must not be negative")
			}
			return f.withSession(func(session *layerfs.Session) error { return session.Prune(unusedTTL) })
		},
	}
	cmd.Flags().DurationVar(&unusedTTL, "unused-ttl", 0, "Also remove the caches that have not been used for this long")
	return cmd
}
