#include "widgets/panes/gb-health-window.h"

#include "model/analysis/health/gb-health.h"
#include "model/base/gb-job.h"
#include "model/base/gb-text.h"
#include "model/table/gb-format.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/paint/gb-paint-time.h"

#include <glib/gi18n.h>

#define MAX_LOSSES 50
#define MAX_PLACES 20
#define STRIP_HEIGHT 30
#define RULER_HEIGHT 26

#define GB_TYPE_HEALTH_WINDOW (gb_health_window_get_type ())
G_DECLARE_FINAL_TYPE (GbHealthWindow, gb_health_window, GB, HEALTH_WINDOW, AdwWindow)

struct _GbHealthWindow
{
  AdwWindow parent_instance;
  GbWorkspace *workspace;
  GbJob *job;
  GbHealth *health;
  AdwToastOverlay *content;
  AdwPreferencesPage *page;
};

G_DEFINE_FINAL_TYPE (GbHealthWindow, gb_health_window, ADW_TYPE_WINDOW)

static char *
escape (const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  gb_text_append_printable (printable, text != NULL ? text : "");
  return g_markup_escape_text (printable->str, -1);
}

static gpointer
make_row (GType type, const char *title, const char *subtitle)
{
  g_autofree char *title_markup = escape (title);
  g_autofree char *subtitle_markup = escape (subtitle);

  return g_object_new (type, "title", title_markup, "subtitle", subtitle_markup, NULL);
}

static gpointer
add_group (const GbHealthWindow *self, const char *title, const char *description)
{
  g_autofree char *markup = escape (description);
  AdwPreferencesGroup *group =
    g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", markup, NULL);

  adw_preferences_page_add (self->page, group);
  return group;
}

static GtkWidget *
make_icon (GbGrade grade, int size)
{
  static const char *const looks[][2] = { { "emblem-ok-symbolic", "success" },
                                          { "dialog-information-symbolic", "dim-label" },
                                          { "dialog-warning-symbolic", "warning" },
                                          { "dialog-error-symbolic", "error" } };
  const char *const names[] = { _ ("Good"), _ ("Note"), _ ("Caution"), _ ("Damage") };
  GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "icon-name", looks[grade][0], "pixel-size", size, NULL);

  gtk_widget_add_css_class (icon, looks[grade][1]);
  gb_ui_set_name (icon, names[grade]);
  return icon;
}

static void
add_verdict (const GbHealthWindow *self)
{
  GbVerdict verdict = self->health->verdict;
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 18, NULL);
  GtkWidget *texts = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, NULL);

  gtk_widget_set_valign (gb_ui_add (box, make_icon (verdict == GB_VERDICT_FIT       ? GB_GRADE_GOOD
                                                    : verdict == GB_VERDICT_LIMITED ? GB_GRADE_CAUTION
                                                                                    : GB_GRADE_DAMAGE,
                                                    48)),
                         GTK_ALIGN_START);
  gb_ui_add (box, texts);
  gb_ui_add (texts, gb_ui_new_label (gb_health_get_title (self->health), "title-2"));
  gtk_widget_set_focusable (gb_ui_add (texts, gb_ui_new_paragraph (self->health->summary, NULL)), FALSE);
  adw_preferences_group_add (add_group (self, NULL, NULL), box);
}

static GtkWidget *
make_observation_row (const GbHealth *health, const GbObservation *observation)
{
  const GArray *places = gb_trace_get_salvage (health->trace)->places;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; observation->defect != NULL && i < places->len && texts->len < MAX_PLACES; i++)
    if (g_array_index (places, GbDefect, i).kind == observation->defect->kind)
      g_ptr_array_add (texts, gb_health_describe_place (health, &g_array_index (places, GbDefect, i)));

  gboolean has_places = texts->len > 0 && !gb_text_is_empty (texts->pdata[0]);
  gpointer row = make_row (has_places ? ADW_TYPE_EXPANDER_ROW : ADW_TYPE_ACTION_ROW, observation->title,
                           observation->text);

  if (has_places)
    adw_expander_row_add_prefix (row, make_icon (observation->grade, 16));
  else
    adw_action_row_add_prefix (row, make_icon (observation->grade, 16));
  for (guint i = 0; has_places && i < texts->len; i++)
    adw_expander_row_add_row (row, make_row (ADW_TYPE_ACTION_ROW, texts->pdata[i], NULL));
  return row;
}

static void
draw_losses (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  GbTrace *trace = GB_HEALTH_WINDOW (user_data)->health->trace;
  GbTimelineState timeline = { trace, gb_trace_get_info (trace)->full, GB_NO_RANGE, GB_NO_RANGE, GB_NULL };
  GbAxis axis = { timeline.range, 1, MAX (width - 2, 1) };
  GbTheme theme = gb_ui_get_theme ();
  g_auto (GbPen) pen;

  gb_pen_init (&pen, cr, &theme, gtk_widget_get_pango_context (GTK_WIDGET (area)));
  gb_pen_fill (&pen, theme.accent, 0.25, axis.x, 0, axis.width, STRIP_HEIGHT);
  gb_paint_lost_time (&pen, trace, &axis, STRIP_HEIGHT);
  cairo_translate (cr, 0, STRIP_HEIGHT);
  gb_paint_ruler (&pen, &timeline, &axis, RULER_HEIGHT);
}

static void
show_loss (GtkWidget *row, const GbLoss *loss)
{
  GbHealthWindow *self = GB_HEALTH_WINDOW (gtk_widget_get_root (row));
  GbTab *tab = gb_workspace_get_current (self->workspace);
  gint64 margin_ns = MAX (gb_range_length (loss->range), GB_NS_PER_MS);

  if (tab != NULL)
    gb_timeline_zoom_to (gb_tab_get_timeline (tab),
                         (GbRange){ loss->range.start_ns - margin_ns, loss->range.end_ns + margin_ns });
  gtk_window_close (GTK_WINDOW (self));
}

static void
add_losses (GbHealthWindow *self)
{
  const GArray *losses = gb_trace_get_salvage (self->health->trace)->losses;
  g_autofree char *more = g_strdup_printf (_ ("The first %u of %u are listed."), MAX_LOSSES, losses->len);
  gpointer group =
    losses->len > 0 ? add_group (self, _ ("Stretches with Lost Data"), losses->len > MAX_LOSSES ? more : NULL)
                    : NULL;

  if (group == NULL)
    return;

  GtkWidget *strip =
    g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", STRIP_HEIGHT + RULER_HEIGHT, "margin-top", 12,
                  "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (strip), draw_losses, self, NULL);
  adw_preferences_group_add (group, strip);
  for (guint i = 0; i < MIN (losses->len, MAX_LOSSES); i++)
    {
      const GbLoss *loss = &g_array_index (losses, GbLoss, i);
      g_autofree char *range = gb_health_describe_range (loss->range);
      g_autofree char *cause = gb_health_describe_loss (self->health, loss);
      AdwActionRow *row = make_row (ADW_TYPE_ACTION_ROW, range, cause);

      g_object_set (row, "activatable", TRUE, "tooltip-text", _ ("Zoom to This Stretch"), NULL);
      adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("gb-zoom-selection-symbolic"));
      g_signal_connect (row, "activated", G_CALLBACK (show_loss), (gpointer) loss);
      adw_preferences_group_add (group, GTK_WIDGET (row));
    }
}

static void
add_files (const GbHealthWindow *self)
{
  const GArray *sources = gb_trace_get_salvage (self->health->trace)->sources;
  gpointer group = sources->len > 1 ? add_group (self, _ ("Files"), NULL) : NULL;

  for (guint i = 0; group != NULL && i < sources->len; i++)
    {
      g_autofree char *text = gb_health_describe_source (&g_array_index (sources, GbSource, i));

      adw_preferences_group_add (
        group, make_row (ADW_TYPE_ACTION_ROW, g_array_index (sources, GbSource, i).name, text));
    }
}

static void
copy_command (GtkWidget *button, const char *command)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (button), command);
  gb_tell (button, _ ("Command copied"), NULL);
}

static void
add_advice (const GbHealthWindow *self)
{
  const GbHealth *health = self->health;
  g_autoptr (GString) advice = g_string_new (NULL);

  for (guint i = 0; i < health->advice->len; i++)
    g_string_append_printf (advice, i > 0 ? " %s" : "%s", (const char *) health->advice->pdata[i]);

  gpointer group =
    health->commands->len > 0 ? add_group (self, _ ("For a Better Recording"), advice->str) : NULL;

  for (guint i = 0; i < health->commands->len; i++)
    {
      gpointer row = make_row (ADW_TYPE_ACTION_ROW, health->commands->pdata[i], NULL);
      GtkWidget *copy = gb_ui_new_button ("edit-copy-symbolic", _ ("Copy the Command"), NULL);

      gtk_widget_add_css_class (row, "monospace");
      gtk_widget_set_valign (copy, GTK_ALIGN_CENTER);
      g_signal_connect (copy, "clicked", G_CALLBACK (copy_command), health->commands->pdata[i]);
      adw_action_row_add_suffix (row, copy);
      adw_preferences_group_add (group, row);
    }
}

static void
show_health (GbHealthWindow *self)
{
  const GArray *observations = self->health->observations;
  g_autofree char *tables = gb_health_describe_tables (self->health);

  self->page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  add_verdict (self);

  gpointer findings = add_group (self, NULL, NULL);

  for (guint i = 0; i < observations->len; i++)
    adw_preferences_group_add (
      findings, make_observation_row (self->health, &g_array_index (observations, GbObservation, i)));
  if (tables != NULL)
    add_group (self, _ ("Unreliable Tables"), tables);
  add_losses (self);
  add_files (self);
  add_advice (self);
  adw_toast_overlay_set_child (self->content, GTK_WIDGET (self->page));
}

static gpointer
assess (gpointer trace, GCancellable *cancellable, GError **error)
{
  return gb_health_assess (trace, cancellable, error);
}

static void
on_assessed (gpointer owner, gpointer trace, gpointer health, const GError *error)
{
  GbHealthWindow *self = owner;
  g_autofree char *message = escape (error != NULL ? error->message : NULL);

  self->health = health;

  if (self->health != NULL)
    show_health (self);
  else
    adw_toast_overlay_set_child (self->content,
                                 g_object_new (ADW_TYPE_STATUS_PAGE, "title", _ ("Could Not Check the Trace"),
                                               "description", message, NULL));
}

static void
gb_health_window_unmap (GtkWidget *widget)
{
  gb_job_drop (&GB_HEALTH_WINDOW (widget)->job);
  GTK_WIDGET_CLASS (gb_health_window_parent_class)->unmap (widget);
}

static void
gb_health_window_finalize (GObject *object)
{
  GbHealthWindow *self = GB_HEALTH_WINDOW (object);

  g_clear_pointer (&self->health, gb_health_free);
  gb_job_drop (&self->job);
  g_object_unref (self->workspace);
  G_OBJECT_CLASS (gb_health_window_parent_class)->finalize (object);
}

static void
gb_health_window_class_init (GbHealthWindowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_health_window_finalize;
  GTK_WIDGET_CLASS (klass)->unmap = gb_health_window_unmap;
  gtk_widget_class_add_binding_action (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
gb_health_window_init (GbHealthWindow *self)
{
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);
  GtkWidget *spinner = g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, "halign", GTK_ALIGN_CENTER, "valign",
                                     GTK_ALIGN_CENTER, "width-request", 32, "height-request", 32, NULL);

  gb_ui_add (box, adw_header_bar_new ());
  self->content = ADW_TOAST_OVERLAY (
    gb_ui_add (box, g_object_new (ADW_TYPE_TOAST_OVERLAY, "child", spinner, "vexpand", TRUE, NULL)));
  adw_window_set_content (ADW_WINDOW (self), box);
}

void
gb_health_window_present (GtkWindow *parent, GbWorkspace *workspace)
{
  static const GbJobKind kind = { assess, on_assessed, (GDestroyNotify) gb_trace_unref,
                                  (GDestroyNotify) gb_health_free };
  GbHealthWindow *self = g_object_new (GB_TYPE_HEALTH_WINDOW, "title", _ ("Trace Health"), "transient-for",
                                       parent, "destroy-with-parent", TRUE, "modal", TRUE, "default-width",
                                       700, "default-height", 660, NULL);

  self->workspace = g_object_ref (workspace);
  gb_job_start (&self->job, &kind, self, gb_trace_ref (gb_workspace_get_trace (workspace)));
  gtk_window_present (GTK_WINDOW (self));
}
