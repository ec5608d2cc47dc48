//go:build e2e && full

package e2e

import "testing"

// TestForeignDatabases logs in to each server with the password that the play has set.
func TestForeignDatabases(t *testing.T) {
	foreignPlay{
		playbook: "databases.yml",
		packages: []string{"mariadb-server", "python3-pymysql", "postgresql", "python3-psycopg2", "ufw"},
		survey: `export MYSQL_PWD="a 'quoted' \$ecret" PGPASSWORD="a 'quoted' \$ecret"
			mariadb --user=clerk --default-character-set=utf8mb4 -NBe 'SHOW GRANTS; SHOW CREATE DATABASE shop; SELECT * FROM shop.items'
			psql -h 192.168.122.11 -U clerk tea -Atc '\l' -c '\du'; cat /var/lib/postgresql/*/main/postgresql.auto.conf; ufw show added`,
		wants:   []string{"GRANT SELECT, INSERT ON `shop`.*", "utf8mb4_bin", "it's café", "itscaf|clerk", "clerk|Create DB", "to any port 5432 proto tcp"},
		unequal: []string{"/var/lib/mysql", "/var/lib/postgresql", "/etc/ssl/*/ssl-cert-snakeoil.*", "/etc/ssl/certs/*.0"},
	}.compare(t)
}
