<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/goldbar/Goldbar">
    <file>tags/default.stacktags</file>
  </gresource>
</gresources>
