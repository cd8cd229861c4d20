package classifier

import (
	"context"
	"encoding/json"
	"io"
	"net"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

// countReports counts the reports in a namespace, without fetching them.
func countReports(t require.TestingT, management *harness.Cluster, namespace string) int {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ClassifierReportList"))
	require.NoError(t, management.Client.List(context.Background(), list, client.InNamespace(namespace), client.Limit(1)))
	return len(list.Items) + int(ptr.Deref(list.RemainingItemCount, 0))
}

// statusBytes is the size of a Classifier's status as JSON.
func statusBytes(t harness.T, classifier *v1alpha1.Classifier) int {
	t.Helper()
	status, err := json.Marshal(classifier.Status)
	require.NoError(t, err)
	return len(status)
}

// editKubeconfig changes the cluster or the user of a kubeconfig's current context.
func editKubeconfig(t harness.T, kubeconfig []byte, change func(*clientcmdapi.Cluster, *clientcmdapi.AuthInfo)) []byte {
	t.Helper()
	file, err := clientcmd.Load(kubeconfig)
	require.NoError(t, err)
	current := file.Contexts[file.CurrentContext]
	change(file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo])
	edited, err := clientcmd.Write(*file)
	require.NoError(t, err)
	return edited
}

// hangingKubeconfig points a kubeconfig at a server that accepts connections and never answers.
func hangingKubeconfig(t harness.T, kubeconfig []byte) []byte {
	t.Helper()
	listener, err := net.Listen("tcp", harness.Address(t))
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer connection.Close()
				_, _ = io.Copy(io.Discard, connection) // Until the client gives up.
			}()
		}
	}()
	return editKubeconfig(t, kubeconfig, func(cluster *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) {
		cluster.Server = "https://" + listener.Addr().String()
	})
}
