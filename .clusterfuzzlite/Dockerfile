FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libeigen3-dev libhwy-dev ninja-build zip
COPY . $SRC/openaclnn
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/openaclnn
