package fetch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/rpm"
	"github.com/rolec/rolec/internal/testkit"
)

func TestAMetalinkVouchesForTheIndex(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/metalink" {
			fmt.Fprint(w, strings.Split(r.URL.Path, "/")[1])
			return
		}
		fmt.Fprintf(w, `<metalink xmlns="http://www.metalinker.org/"><files><file name="repomd.xml"><verification><hash type="sha256">%x</hash></verification><resources>
			<url>http://%s/stale/repodata/repomd.xml</url><url>http://%[2]s/fresh/repodata/repomd.xml</url></resources></file></files></metalink>`,
			sha256.Sum256([]byte(r.URL.Query().Get("repo"))), r.Host)
	}))
	defer server.Close()
	get := func(repo string) (*body, error) {
		source := packages.Source{URL: server.URL + "/metalink?repo=" + repo, IsMirrorList: true}
		return newNetwork(Options{Timeout: time.Minute}).fromRepository(t.Context(), source, rpm.ListingFile)
	}
	b, err := get("fresh")
	testkit.Succeed(t, err)
	if content, _ := io.ReadAll(b); string(content) != "fresh" {
		t.Errorf("the index is %q", content)
	}
	if _, err := get("other"); err == nil || !strings.Contains(err.Error(), "no mirror has the index") {
		t.Errorf("an index that the metalink does not name gives %v", err)
	}
}
