# The site behind Caddy, which gets its https certificate. Settings go in a file .env beside this one: see
# docs/deployment.md.
name: cardgames

services:
  cardgames:
    build:
      context: ../..
      dockerfile: scripts/container/Containerfile
    environment:
      CARDGAMES_URL: https://${DOMAIN:?set DOMAIN in .env, as in DOMAIN=cards.example.org}
      CARDGAMES_PROXIES: "1"
      # No colon before the dash: a value that was left empty must stop the start, not open the site.
      CARDGAMES_PRIVATE: ${CARDGAMES_PRIVATE-false}
      CARDGAMES_METRICS_TOKEN: ${CARDGAMES_METRICS_TOKEN-}
      EMAIL_URL: ${EMAIL_URL-}
    # No ports: whoever reaches it without Caddy can claim any address.
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    stop_grace_period: 20s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports:
      - 80:80
      - 443:443
      - 443:443/udp
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro,z
      - certificates:/data
    restart: unless-stopped

volumes:
  data:
  certificates:
