// Package sshkey keeps an Infra's generated SSH key in a Secret.
package sshkey

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/names"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create;patch

// RSA is the one kind of key that both clouds take for every image.
const keyBits = 3072

// ErrUnavailable marks the errors that only a person can mend.
var ErrUnavailable = errors.New("the SSH key is unavailable")

// Key is the public half of a key.
type Key struct {
	// Authorized is its line for authorized_keys.
	Authorized  string
	Fingerprint string
}

// SecretName returns the name of an Infra's Secret.
func SecretName(infra *infrav1.Infra) string {
	const suffix = "-ssh"
	return names.Shorten(infra.Name, names.MaxObject-len(suffix)) + suffix
}

// Ensure returns the Infra's key. It makes one only if no key can be in use,
// and never overwrites one.
func Ensure(ctx context.Context, c client.Client, infra *infrav1.Infra, hasMachines bool) (Key, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: infra.Namespace, Name: SecretName(infra)}}
	known := infra.Status.KeyFingerprint
	err := c.Get(ctx, client.ObjectKeyFromObject(secret), secret)
	if apierrors.IsNotFound(err) {
		if known != "" || hasMachines {
			return Key{}, fmt.Errorf("%w: Secret %s is lost; restore it", ErrUnavailable, secret.Name)
		}
		err = create(ctx, c, infra, secret)
	}
	if err != nil {
		return Key{}, err
	}

	var key Key
	if signer, err := ssh.ParsePrivateKey(secret.Data[corev1.SSHAuthPrivateKey]); err == nil {
		key = Key{Authorized: string(ssh.MarshalAuthorizedKey(signer.PublicKey())), Fingerprint: ssh.FingerprintSHA256(signer.PublicKey())}
	}
	// A restored Secret has no owner, but its fingerprint shows whose it is.
	if owned := metav1.IsControlledBy(secret, infra); key.Fingerprint == "" || key.Fingerprint != known && (known != "" || !owned) {
		return Key{}, fmt.Errorf("%w: Secret %s does not hold this Infra's key; move it away, and restore the right one if there was one", ErrUnavailable, secret.Name)
	}

	before := secret.DeepCopy()
	if setLogin(secret, infra); maps.EqualFunc(before.Data, secret.Data, bytes.Equal) {
		return key, nil
	}
	return key, c.Patch(ctx, secret, client.MergeFrom(before))
}

func create(ctx context.Context, c client.Client, infra *infrav1.Infra, secret *corev1.Secret) error {
	private, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return err
	}
	secret.Type = corev1.SecretTypeSSHAuth
	secret.Data = map[string][]byte{
		corev1.SSHAuthPrivateKey: pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}),
	}
	setLogin(secret, infra)
	if err := controllerutil.SetControllerReference(infra, secret, c.Scheme(), controllerutil.WithBlockOwnerDeletion(false)); err != nil {
		return err
	}
	return c.Create(ctx, secret)
}

func setLogin(secret *corev1.Secret, infra *infrav1.Infra) {
	delete(secret.Data, "user")
	delete(secret.Data, "port")
	if user := infra.Spec.SSH.User; user != "" {
		secret.Data["user"] = []byte(user)
	}
	if port := infra.Spec.SSH.Port; port != 0 {
		secret.Data["port"] = []byte(strconv.Itoa(int(port)))
	}
}
