#!/bin/sh
# install-peers.sh FOLDER: installs the two OpenCL CPU runtimes that run.py measures against, each in its own prefix.
# Intel's runtime is proprietary: installing it accepts Intel's licence for developer tools.
set -eu
peers=$1

install() {
    [ -n "$(ls "$peers/$1/etc/OpenCL/vendors" 2>/dev/null)" ] ||
        micromamba create --yes --quiet --prefix "$peers/$1" --override-channels --channel conda-forge "$2"
}

if [ ! -f /usr/include/CL/cl.h ]; then
    apt-get -qq update
    apt-get -qq install -y --no-install-recommends ocl-icd-opencl-dev opencl-c-headers
fi
install pocl pocl-cpu=7.1
install intel intel-opencl-rt=2026.2.0
