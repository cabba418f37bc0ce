# For projects/openaclnn/ in OSS-Fuzz. The owner sets MAIN_REPO to main_repo of project.yaml.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ARG MAIN_REPO=""
RUN apt-get update && apt-get install -y --no-install-recommends libhwy-dev ninja-build zip
RUN git clone --depth 1 "$MAIN_REPO" openaclnn
COPY build.sh $SRC/
WORKDIR $SRC/openaclnn
