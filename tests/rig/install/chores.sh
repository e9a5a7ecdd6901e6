#!/usr/bin/env bash
# The apps and widget libraries in which wb-record's chores are done. Those outside CI's sample need WB_CHORES=all.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

apt_install xvfb xdotool openbox fonts-dejavu-core python3
pip_install django django==5.2.20
npm_install widgets quill@2.0.3 ace-builds@1.45.2 tabulator-tables@6.5.3 flatpickr@4.6.13 tom-select@2.6.2 \
  sortablejs@1.15.7 bulma@1.0.4

if [[ ${WB_CHORES:-} == all ]]; then
  pip_install datasette datasette==0.65.5
  # Without php-cgi, DokuWiki's need for PHP would bring in Apache.
  apt_install php-cli php-cgi dokuwiki curl git
  once gitea micromamba create --yes --quiet --prefix ./env --channel conda-forge --no-deps gitea=1.25.5
  apt_install fossil
  npm_install components jsoneditor@10.4.3 monaco-editor@0.52.2 tinymce@8.11.1 ag-grid-community@36.3.0 \
    jquery@3.7.1 jquery-ui@1.14.2 select2@4.0.13
fi
