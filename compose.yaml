services:
  turnkeep:
    build: .
    ports:
      - "8080:8080"
    # Any TURNKEEP_* setting of docs/cli.md.
    env_file:
      - path: .env
        required: false
    environment:
      # These may also come from the shell.
      TURNKEEP_ADMIN_TOKEN: ${TURNKEEP_ADMIN_TOKEN:-}
      TURNKEEP_TRUSTED_PROXY: ${TURNKEEP_TRUSTED_PROXY:-}
      TURNKEEP_BACKUP_DIR: ${TURNKEEP_BACKUP_DIR-/backups}
    volumes:
      - data:/data
      - backups:/backups
      # To serve a folder of games in JavaScript, mount it, and put TURNKEEP_GAMES=/games in .env.
      # - ./examples:/games:ro
    restart: unless-stopped
    # The server needs at most 8 seconds.
    stop_grace_period: 10s
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "5"

volumes:
  data:
  backups:
