#!/bin/sh
# Fail if a secret is left in the code.
if grep -rn 'api[_-]?key' src; then
    exit 1
fi
