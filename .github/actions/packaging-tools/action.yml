name: Packaging tools
description: Installs what scripts/release.sh and scripts/try-packages.sh need beside Rust

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.12"
    - uses: actions/setup-node@v5
      with:
        node-version: 22
    - if: runner.os == 'Linux'
      uses: mamba-org/setup-micromamba@v2
    # The trial on an old glibc needs a user namespace, which Ubuntu forbids by default.
    - if: runner.os == 'Linux'
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
