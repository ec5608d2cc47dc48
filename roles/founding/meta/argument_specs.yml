---
argument_specs:
  main:
    short_description: Keeps a rebuilt host from founding a second cluster
    description:
      - Installs the script that decides whether a host with no data may found a cluster when it cannot ask every other member.
      - The roles that found clusters depend on it.
    options:
      founding_until:
        type: str
        description: The last day on which a host may found a cluster unattended, as YYYY-MM-DD in UTC. By default 30 days after the CA's making.
