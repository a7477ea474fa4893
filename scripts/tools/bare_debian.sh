#!/bin/sh
# `make bare-debian`: installs a minimal Debian in build/, from this machine's own mirror, and runs
# the README's two commands on a clone of HEAD in it. It needs root, debootstrap and about 4 GB.
set -eu
cd "$(dirname "$0")/../.."
suite=${1:?usage: $0 SUITE}
root=$PWD/build/debian-$suite

fail() { echo "bare-debian: $*" >&2 && exit 2; }
[ "$(id -u)" = 0 ] || fail "run it as root, for debootstrap and chroot"
command -v debootstrap >/dev/null || fail "debootstrap not found (apt install debootstrap)"
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[ -n "$mirror" ] || fail "apt knows no Debian mirror here; run apt-get update on a Debian host"

rm -rf --one-file-system "$root"
debootstrap --variant=minbase --include=make,ca-certificates "$suite" "$root" "$mirror"
git clone -q --no-hardlinks . "$root/cpbench"

# It reaches packages as this machine does, and starts none of their servers.
for file in /etc/hosts /etc/pip.conf /etc/ssl/certs/ca-certificates.crt; do
    [ ! -e "$file" ] || cp "$file" "$root$file"
done
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
chmod +x "$root/usr/sbin/policy-rc.d"

# The mounts and the processes end with their namespaces.
# shellcheck disable=SC2016 # the inner shell expands it
unshare --mount --pid --fork sh -ec '
    mount -t proc proc "$0/proc"
    mount --rbind /sys "$0/sys"
    mount --rbind /dev "$0/dev"
    unset MAKEFLAGS MAKELEVEL
    PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 chroot "$0" sh -ec "
        cd /cpbench
        make setup bench
        make setup-dev test"' "$root"
