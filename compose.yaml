services:
  turnkeep:
    build: .
    ports:
      - "8080:8080"
    environment:
      TURNKEEP_ADMIN_TOKEN: ${TURNKEEP_ADMIN_TOKEN:-}
      TURNKEEP_TRUSTED_PROXY: ${TURNKEEP_TRUSTED_PROXY:-}
    volumes:
      - data:/data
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
