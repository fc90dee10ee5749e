#include "app/window/gb-compare-side.h"

#include "app/window/gb-settings.h"
#include "model/base/gb-text.h"
#include "widgets/compare/gb-range-picker.h"

struct _GbCompareSide
{
  GtkBox parent_instance;
  GbSide side;
  GbWorkspace *workspace;
  GbCompareSource *source;
  GbRange range;
  GbRangePicker *picker; /* NULL until the trace is open */
  GtkWidget *button;
  GtkWidget *name;
  GtkWidget *spinner;
  AdwBin *tools;
  AdwBin *body;
  GtkWidget *progress;
};

G_DEFINE_FINAL_TYPE (GbCompareSide, gb_compare_side, GTK_TYPE_BOX)

static guint changed_signal;

static void
on_range_changed (GbCompareSide *self)
{
  GbRange range = gb_range_picker_get_range (self->picker);
  const GbTraceInfo *info = gb_trace_get_info (gb_compare_source_get_trace (self->source));

  self->range = gb_range_equal (range, info->recorded) ? (GbRange){ 0 } : range;
  g_signal_emit (self, changed_signal, 0);
}

static void
show_source (GbCompareSide *self)
{
  GbTrace *trace = gb_compare_source_get_trace (self->source);

  g_object_set (self->spinner, "visible", gb_compare_source_is_loading_symbols (self->source), NULL);
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress),
                                 gb_compare_source_get_progress (self->source));
  gtk_widget_set_opacity (self->progress, gb_compare_source_get_error (self->source) == NULL);
  if (trace != NULL && self->picker != NULL)
    gb_range_picker_set_trace (self->picker, trace);
  else if (trace != NULL)
    {
      self->picker = gb_range_picker_new (trace, self->range,
                                          self->side == GB_SIDE_BASELINE ? _ ("Range of the Baseline")
                                                                         : _ ("Range of the Comparison"),
                                          self->tools);
      adw_bin_set_child (self->body, GTK_WIDGET (self->picker));
      gb_signal_follow (self->picker, "changed", on_range_changed, self);
      if (gb_range_overlap (gb_trace_get_info (trace)->full, self->range.start_ns, self->range.end_ns) == 0)
        self->range = (GbRange){ 0 };
    }
}

static void
on_source_changed (GbCompareSide *self)
{
  show_source (self);
  g_signal_emit (self, changed_signal, 0);
}

void
gb_compare_side_show (GbCompareSide *self, GbCompareSource *source, GbRange range)
{
  g_autofree char *name = gb_compare_source_get_name (source);
  g_autoptr (GString) label = g_string_new (NULL);

  if (self->source != NULL)
    g_signal_handlers_disconnect_by_data (self->source, self);
  g_set_object (&self->source, source);
  gb_signal_follow (source, "changed", on_source_changed, self);
  self->range = range;
  self->picker = NULL;
  adw_bin_set_child (self->body, self->progress);
  adw_bin_set_child (self->tools, NULL);
  gb_text_append_printable (label, name);
  gtk_label_set_text (GTK_LABEL (self->name), label->str);
  g_string_prepend (g_string_prepend (label, ": "), gb_side_get_label (self->side));
  gb_ui_set_name (self->button, label->str);
  show_source (self);
}

void
gb_compare_side_set_plan (GbCompareSide *self, GbPlan *plan)
{
  if (self->picker != NULL)
    gb_range_picker_set_plan (self->picker, plan);
}

GbCompareSource *
gb_compare_side_get_source (GbCompareSide *self)
{
  return self->source;
}

GbRange
gb_compare_side_get_range (GbCompareSide *self)
{
  return self->range;
}

GtkWidget *
gb_compare_side_get_target (GbCompareSide *self)
{
  return self->picker != NULL ? GTK_WIDGET (self->picker) : GTK_WIDGET (self);
}

static void
make_menu (GtkMenuButton *button, gpointer user_data)
{
  const GbCompareSide *self = user_data;
  const char *own = gb_trace_get_path (gb_workspace_get_trace (self->workspace));
  g_auto (GStrv) paths = gb_settings_list_recent ();
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) recent = g_menu_new ();

  gb_ui_append_item (menu, _ ("This Window’s Trace"), "compare.use-trace",
                     g_variant_new ("(i^ay)", self->side, ""));
  gb_ui_append_item (menu, _ ("Another Trace…"), "compare.choose-trace",
                     g_variant_new_int32 ((gint32) self->side));
  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);

      if (!g_str_equal (paths[i], own))
        gb_ui_append_item (recent, name, "compare.use-trace", g_variant_new ("(i^ay)", self->side, paths[i]));
    }
  if (g_menu_model_get_n_items (G_MENU_MODEL (recent)) > 0)
    g_menu_append_section (menu, _ ("Recent Traces"), G_MENU_MODEL (recent));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
gb_compare_side_dispose (GObject *object)
{
  GbCompareSide *self = GB_COMPARE_SIDE (object);

  if (self->source != NULL)
    g_signal_handlers_disconnect_by_data (self->source, self);
  self->picker = NULL;
  G_OBJECT_CLASS (gb_compare_side_parent_class)->dispose (object);
  g_clear_object (&self->progress);
  g_clear_object (&self->source);
}

static void
gb_compare_side_class_init (GbCompareSideClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_compare_side_dispose;
  changed_signal = gb_signal_new ("changed", klass);
}

static void
gb_compare_side_init (GbCompareSide *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "compare-side");
}

GbCompareSide *
gb_compare_side_new (GbSide side, GbWorkspace *workspace)
{
  GbCompareSide *self =
    g_object_new (GB_TYPE_COMPARE_SIDE, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);
  GtkWidget *bar = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 4, "side-title"));

  self->side = side;
  self->workspace = workspace;
  gb_ui_add (bar, g_object_new (GTK_TYPE_LABEL, "label", gb_side_get_label (side), "css-classes",
                                (const char *[]){ "heading", NULL }, NULL));
  self->name = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", 4, NULL);
  self->button =
    gb_ui_add (bar, g_object_new (GTK_TYPE_MENU_BUTTON, "child", self->name, "has-frame", FALSE,
                                  "always-show-arrow", TRUE, "tooltip-text", _ ("Choose the Trace"), NULL));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->button), make_menu, self, NULL);
  self->spinner = gb_ui_add (bar, g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, "visible", FALSE,
                                                "tooltip-text", _ ("Loading symbols…"), NULL));
  self->tools =
    ADW_BIN (gb_ui_add (bar, g_object_new (ADW_TYPE_BIN, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL)));
  self->body = ADW_BIN (gb_ui_add (self, g_object_new (ADW_TYPE_BIN, "height-request", 78, NULL)));
  self->progress =
    g_object_ref_sink (g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, "show-text", TRUE,
                                     "margin-start", 24, "margin-end", 24, NULL));
  gb_ui_set_name (self->progress, _ ("Opening Trace"));
  return self;
}
