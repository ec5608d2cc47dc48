chosen: small
