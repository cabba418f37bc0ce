#!/usr/bin/env bash
# For projects/openaclnn/ in OSS-Fuzz. The real script changes with the targets, so it lives here.
exec "$SRC/openaclnn/.clusterfuzzlite/build.sh"
