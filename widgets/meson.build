paint_sources = files(
  'paint/gb-axis.c',
  'paint/gb-paint-chart.c',
  'paint/gb-paint-time.c',
  'paint/gb-pen.c',
  'paint/gb-picture.c',
)

# No GTK here: the command line draws with these too.
paint_dep = declare_dependency(
  link_with: static_library('gb-paint', paint_sources, dependencies: [model_dep, pangocairo, cairo_svg]),
  dependencies: [model_dep, pangocairo, cairo_svg],
)
