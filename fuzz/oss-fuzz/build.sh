#!/usr/bin/env bash
# Copyright 2026 The openaclnn authors
#
# Licensed under the Apache License, Version 2.0 (the "License");
# you may not use this file except in compliance with the License.
# You may obtain a copy of the License at
#
#      http://www.apache.org/licenses/LICENSE-2.0
#
# Unless required by applicable law or agreed to in writing, software
# distributed under the License is distributed on an "AS IS" BASIS,
# WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
# See the License for the specific language governing permissions and
# limitations under the License.

# For projects/openaclnn/ in OSS-Fuzz. The real script changes with the targets, so it lives here.
exec "$SRC/openaclnn/.clusterfuzzlite/build.sh"
