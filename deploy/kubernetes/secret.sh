#!/bin/sh
# Prints the Secret with fresh random values, so that no default exists:
#   sh deploy/kubernetes/secret.sh | kubectl create -f -
# `create` refuses a second time. `apply` would replace the secret, and with it every canary and placeholder.
set -eu

random() {
    value=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
    # The gateway takes an empty variable for an unset one, and each replica would then make a secret of its own.
    [ ${#value} -eq 64 ] && echo "$value"
}
secret=$(random)
token=$(random)
password=$(random)

cat <<EOF
apiVersion: v1
kind: Secret
metadata:
  name: trseceval
  namespace: trseceval
type: Opaque
stringData:
  secret: "$secret"
  admin-token: "$token"
  store-url: "redis://:$password@trseceval-valkey:6379/0"
  valkey.conf: "requirepass $password"
EOF
