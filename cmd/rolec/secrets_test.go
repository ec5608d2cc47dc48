package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"
)

// handshake KUBECONFIG SERVER NAME connects as the kubeconfig's user to a local
// server that has SERVER.crt and SERVER.key, expecting it to be NAME. It prints
// the subject that the server has verified.
func handshake(ts *testscript.TestScript, negated bool, args []string) {
	var config struct {
		Clusters []struct{ Cluster map[string]string }
		Users    []struct{ User map[string]string }
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(args[0])), &config))
	decode := func(text string) []byte {
		data, err := base64.StdEncoding.DecodeString(text)
		ts.Check(err)
		return data
	}
	roots, user := x509.NewCertPool(), config.Users[0].User
	roots.AppendCertsFromPEM(decode(config.Clusters[0].Cluster["certificate-authority-data"]))
	near, nearErr := tls.X509KeyPair(decode(user["client-certificate-data"]), decode(user["client-key-data"]))
	far, farErr := tls.LoadX509KeyPair(ts.MkAbs(args[1]+".crt"), ts.MkAbs(args[1]+".key"))
	ts.Check(errors.Join(nearErr, farErr))

	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, r.TLS.VerifiedChains[0][0].Subject)
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{far}, ClientCAs: roots, ClientAuth: tls.RequireAndVerifyClientCert}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{Certificates: []tls.Certificate{near}, RootCAs: roots, ServerName: args[2]}}}
	response, err := client.Get(server.URL)
	if (err != nil) != negated {
		ts.Fatalf("the handshake ended with: %v", err)
	} else if err == nil {
		_, err = io.Copy(ts.Stdout(), response.Body)
		ts.Check(errors.Join(err, response.Body.Close()))
	}
}

// makeca NAME DAYS writes NAME.crt and NAME.key, a CA that is a year old and ends in DAYS.
func makeCA(ts *testscript.TestScript, _ bool, args []string) {
	days, err := strconv.Atoi(args[1])
	ts.Check(err)
	key, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	ts.Check(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "own"}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(0, 0, days),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	ts.Check(err)
	private, err := x509.MarshalECPrivateKey(key)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+".crt"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o644))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+".key"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private}), 0o644))
}

// mode OCTAL FILE... checks permissions.
func mode(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		info, err := os.Stat(ts.MkAbs(name))
		ts.Check(err)
		if got := fmt.Sprintf("%o", info.Mode().Perm()); got != args[0] {
			ts.Fatalf("%s has mode %s, want %s", name, got, args[0])
		}
	}
}
