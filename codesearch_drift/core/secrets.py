"""Regexes for the paths of files that may hold secrets. Each path starts with `./`."""

# These are withheld wherever they are. A template, such as `.env.example`, is not.
ANYWHERE = (
    r"/\.env(?:rc)?(?![^/]*\.(?:example|sample|template|dist)\Z)(?:[._-][^/]*)?\Z"
    r"|/\.(?:git|ssh|aws|azure|gnupg|kube|docker/config\.json|secrets?|netrc|npmrc|pypirc|pgpass"
    r"|git-credentials|dev\.vars)(?:/|\Z)"
)
_WORDS = r"(?:credential|secret|password|service.?account)"
_DATA = r"(?:json|ya?ml|toml|ini|conf|cfg|txt|xml|csv|properties)"
_NOT_A_LIBRARY = r"\A(?!.*/(?:node_modules|site-packages|vendor)/)"
# In an ignored folder nothing else marks a file as private. A library's code is no secret.
WHERE_IGNORED = (
    rf"\.(?:env|pem|key|p12|pfx|jks|keystore|tfstate|tfvars)(?:\.(?:local|backup|json))?\Z"
    rf"|/id_(?:rsa|ed25519|ecdsa)|{_WORDS}(?:[^/.]*|[^/]*\.{_DATA})\Z"
    rf"|{_NOT_A_LIBRARY}.*(?:{_WORDS}|\.env\b|/(?:key|cert|private)s?/)"
)
