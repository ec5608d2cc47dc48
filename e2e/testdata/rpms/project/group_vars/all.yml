rolec_platform: rocky-9
rolec_repository_keys: [/srv/www/rocky.asc]
server: http://127.0.0.1:8000
more: []
