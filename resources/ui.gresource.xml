<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/goldbar/Goldbar">
    <file>ui/gb-window.ui</file>
    <file>ui/gb-symbol-dialog.ui</file>
    <file>ui/gb-symbol-page.ui</file>
    <file>ui/compare-menus.ui</file>
    <file>ui/menus.ui</file>
    <file>ui/goldbar.css</file>
    <file>icons/scalable/apps/org.goldbar.Goldbar.svg</file>
    <file>icons/scalable/actions/gb-both-symbolic.svg</file>
    <file>icons/scalable/actions/gb-chart-bars-symbolic.svg</file>
    <file>icons/scalable/actions/gb-chart-flame-symbolic.svg</file>
    <file>icons/scalable/actions/gb-chart-histogram-symbolic.svg</file>
    <file>icons/scalable/actions/gb-chart-timeline-symbolic.svg</file>
    <file>icons/scalable/actions/gb-chart-line-symbolic.svg</file>
    <file>icons/scalable/actions/gb-chart-stacked-symbolic.svg</file>
    <file>icons/scalable/actions/gb-filter-symbolic.svg</file>
    <file>icons/scalable/actions/gb-graph-symbolic.svg</file>
    <file>icons/scalable/actions/gb-hide-idle-symbolic.svg</file>
    <file>icons/scalable/actions/gb-range-symbolic.svg</file>
    <file>icons/scalable/actions/gb-table-symbolic.svg</file>
    <file>icons/scalable/actions/gb-view-editor-symbolic.svg</file>
    <file>icons/scalable/actions/gb-zoom-selection-symbolic.svg</file>
  </gresource>
</gresources>
