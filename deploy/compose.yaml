# One server on SQLite: docker compose -f deploy/compose.yaml up -d
name: samedeal
services:
  server:
    build: {context: .., dockerfile: deploy/Dockerfile}
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits: {nofile: 32768}
    tmpfs: [/tmp]
    ports: ["8765:8765"]
    volumes: ["data:/data"]
volumes:
  data:
