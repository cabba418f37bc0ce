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

# For projects/openaclnn/ in OSS-Fuzz. The owner sets MAIN_REPO to main_repo of project.yaml.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ARG MAIN_REPO=""
RUN apt-get update && apt-get install -y --no-install-recommends libeigen3-dev libhwy-dev ninja-build zip
RUN git clone --depth 1 "$MAIN_REPO" openaclnn
COPY build.sh $SRC/
WORKDIR $SRC/openaclnn
