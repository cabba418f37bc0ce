# For projects/openaclnn/ in OSS-Fuzz. The owner fills in the three empty values.
homepage: ""
main_repo: ""
primary_contact: ""
language: c++
base_os_version: ubuntu-24-04
sanitizers:
  - address
  - undefined
fuzzing_engines:
  - libfuzzer
