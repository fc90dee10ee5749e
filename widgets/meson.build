paint_sources = files(
  'paint/gb-axis.c',
  'paint/gb-paint-chart.c',
  'paint/gb-paint-lanes.c',
  'paint/gb-paint-time.c',
  'paint/gb-pen.c',
  'paint/gb-picture.c',
)

# No GTK here: the command line draws with these too.
paint_dep = declare_dependency(
  link_with: static_library('gb-paint', paint_sources, dependencies: [model_dep, pangocairo, cairo_svg]),
  dependencies: [model_dep, pangocairo, cairo_svg],
)

widget_sources = files(
  'gb-analysis-page.c',
  'gb-assistant.c',
  'gb-chart.c',
  'gb-column-editor.c',
  'gb-console.c',
  'gb-details-pane.c',
  'gb-details-view.c',
  'gb-dialogs.c',
  'gb-dock.c',
  'gb-explorer.c',
  'gb-filter-bar.c',
  'gb-find-bar.c',
  'gb-graph-actions.c',
  'gb-graph-export.c',
  'gb-graph-panel.c',
  'gb-grip.c',
  'gb-preset-button.c',
  'gb-query-entry.c',
  'gb-range-button.c',
  'gb-ruler.c',
  'gb-status-bar.c',
  'gb-system-window.c',
  'gb-thread-bar.c',
  'gb-thumbnails.c',
  'gb-time-actions.c',
  'gb-time-input.c',
  'gb-ui.c',
  'gb-view-editor.c',
  'table/gb-cell.c',
  'table/gb-column-menu.c',
  'table/gb-columns.c',
  'table/gb-legend.c',
  'table/gb-paint-line.c',
  'table/gb-row-list-input.c',
  'table/gb-row-list.c',
  'table/gb-row.c',
  'table/gb-table-header.c',
  'table/gb-table-view.c',
)

widgets_dep = declare_dependency(
  link_with: static_library('gb-widgets', widget_sources, ui_resources, dependencies: [paint_dep, gtk, adwaita]),
  dependencies: [paint_dep, gtk, adwaita],
)
