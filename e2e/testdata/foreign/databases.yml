- hosts: all
  gather_facts: false
  module_defaults:
    community.mysql.mysql_db: &socket {login_unix_socket: /run/mysqld/mysqld.sock}
    community.mysql.mysql_user: *socket
    community.mysql.mysql_query: *socket
  tasks:
    - name: Install the servers, and what the modules need
      apt: {name: [mariadb-server, python3-pymysql, postgresql, python3-psycopg2, ufw], update_cache: true}
    - name: Start the servers
      service: {name: "{{ item }}", state: started}
      loop: [mariadb, postgresql]

    - name: Make a MariaDB database
      community.mysql.mysql_db: {name: shop, encoding: utf8mb4, collation: utf8mb4_bin}
      register: shop
    - name: Fill it once
      community.mysql.mysql_query:
        login_db: shop
        query: [CREATE TABLE items (name TEXT), "INSERT INTO items VALUES ('tea'), ('it''s café')"]
      when: shop is changed
    - name: Make its user
      mysql_user: {name: clerk, password: "a 'quoted' $ecret", priv: "shop.*:SELECT,INSERT", login_unix_socket: /run/mysqld/mysqld.sock}
      no_log: true
    - name: Read it
      community.mysql.mysql_query: {login_db: shop, query: SELECT name FROM items ORDER BY name}
      register: stock

    - become: true
      become_user: postgres
      block:
        - name: Make a PostgreSQL user
          community.postgresql.postgresql_user: {name: clerk, password: "a 'quoted' $ecret", role_attr_flags: CREATEDB}
          no_log: true
        - name: Make a database for each item
          postgresql_db: {name: "{{ item.name | regex_replace('[^a-z]', '') }}", owner: clerk}
          loop: "{{ stock.query_result[0] }}"
        - name: Ask where its rules are
          community.postgresql.postgresql_query: {login_db: postgres, query: SHOW hba_file}
          register: rules
        - name: Let the network in
          community.postgresql.postgresql_pg_hba:
            dest: "{{ rules.query_result[0].hba_file }}"
            contype: host
            databases: tea
            users: clerk
            source: 192.168.122.0/24
            method: scram-sha-256
          notify: Restart PostgreSQL
        - name: Listen to it
          community.postgresql.postgresql_set: {name: listen_addresses, value: "0.0.0.0"}
          notify: Restart PostgreSQL

    - name: Open the port
      community.general.ufw: {rule: allow, port: "5432", proto: tcp, from_ip: 192.168.122.0/24}
  handlers:
    - name: Restart PostgreSQL
      service: {name: postgresql, state: restarted}
