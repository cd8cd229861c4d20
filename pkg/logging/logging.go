// Package logging puts zap behind logr and defines the logging flags.
package logging

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	levels = map[string]zapcore.Level{
		"debug": zapcore.DebugLevel,
		"info":  zapcore.InfoLevel,
		"error": zapcore.ErrorLevel,
	}
	encoders = map[string]func(zapcore.EncoderConfig) zapcore.Encoder{
		"json": zapcore.NewJSONEncoder,
		"text": zapcore.NewConsoleEncoder,
	}
)

// Options holds the logging flags.
type Options struct {
	Level  string
	Format string
}

// AddFlags registers the flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Level, "log-level", "info", "Least severe messages to log: debug, info or error")
	flags.StringVar(&o.Format, "log-format", "json", "Log format: json or text")
}

// New returns a logger that writes to out.
func (o *Options) New(out io.Writer) (logr.Logger, error) {
	level, ok := levels[strings.ToLower(o.Level)]
	if !ok {
		return logr.Logger{}, fmt.Errorf("--log-level must be debug, info or error, not %q", o.Level)
	}
	newEncoder, ok := encoders[strings.ToLower(o.Format)]
	if !ok {
		return logr.Logger{}, fmt.Errorf("--log-format must be json or text, not %q", o.Format)
	}
	fields := zap.NewProductionEncoderConfig()
	fields.EncodeTime = zapcore.ISO8601TimeEncoder
	fields.EncodeDuration = zapcore.StringDurationEncoder
	core := zapcore.NewCore(newEncoder(fields), zapcore.Lock(zapcore.AddSync(out)), level)
	return zapr.NewLogger(zap.New(core)), nil
}

// SetDefault sends the logs of controller-runtime and client-go to logger.
func SetDefault(logger logr.Logger) {
	log.SetLogger(logger)
	klog.SetLogger(logger)
}
