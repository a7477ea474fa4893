#!/bin/sh
# The head of each bundle that goes to a host. The rest is a zip file, which Python runs.
# $1 is the request, and $2 the inventory's ansible_python_interpreter, if it has one.
for python in "$2" python3 python3.14 python3.13 python3.12 python3.11 python3.10; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
        exec "$python" "$0" "$1"
    fi
done
echo "no Python 3.10 or later on the PATH; name one in ansible_python_interpreter"
exit 1
