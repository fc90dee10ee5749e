#include "widgets/panes/gb-issues-pane.h"

#include "model/base/gb-text.h"

struct _GbIssuesPane
{
  GtkBox parent_instance;

  GbIssues *issues;
  GbFindings *shown; /* may be NULL */

  GtkListBox *list;
  GtkWidget *notice;
  GtkWidget *checks;
  GtkExpander *expander; /* of the checks */
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (GbIssuesPane, gb_issues_pane, GTK_TYPE_BOX)

static guint selected_signal;
static guint activated_signal;
static guint renewed_signal;
static guint resized_signal;

static GtkWidget *
make_text (const char *text, const char *style)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  gb_text_append_printable (printable, text);
  return gb_ui_new_paragraph (printable->str, style);
}

static GtkWidget *
make_icon (GbUrgency urgency)
{
  static const char *const icons[] = { "dialog-information-symbolic", "dialog-warning-symbolic",
                                       "dialog-error-symbolic" };
  static const char *const styles[] = { "dim-label", "warning", "error" };
  GtkWidget *icon = gtk_image_new_from_icon_name (icons[urgency]);

  gtk_widget_add_css_class (icon, styles[urgency]);
  return icon;
}

static GtkWidget *
make_row (const GbFinding *finding)
{
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 8, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *when = gb_finding_describe_range (finding->range);
  g_autofree char *subtitle = g_strdup_printf ("%s · %s", gb_urgency_get_label (finding->urgency), when);

  g_object_set (gb_ui_add (box, make_icon (finding->urgency)), "valign", GTK_ALIGN_START, "margin-top", 1,
                NULL);

  GtkWidget *texts = gb_ui_add (box, gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 2, NULL));
  GtkWidget *title = gb_ui_add (texts, make_text (finding->title, NULL));
  g_autofree char *name = g_strdup_printf ("%s; %s", gtk_label_get_text (GTK_LABEL (title)), subtitle);

  g_object_set (title, "lines", 4, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, NULL);
  gtk_widget_add_css_class (gb_ui_add (texts, gb_ui_new_label (subtitle, "dim-label")), "caption");
  gb_ui_set_name (row, name);
  return row;
}

static void
add_check_list (GbIssuesPane *self, const char *heading, gboolean possible)
{
  g_autofree char *list = gb_findings_list_checks (self->shown, possible);

  if (list == NULL)
    return;
  gtk_widget_set_margin_top (gb_ui_add (self->checks, gb_ui_new_label (heading, "caption-heading")), 8);
  gtk_widget_add_css_class (gb_ui_add (self->checks, gb_ui_new_paragraph (list, "dim-label")), "caption");
}

static void
show_notice (GbIssuesPane *self, GtkWidget *picture, const char *title, const char *text)
{
  gtk_widget_set_halign (gb_ui_add (self->notice, picture), GTK_ALIGN_CENTER);
  g_object_set (gb_ui_add (self->notice, gb_ui_new_paragraph (title, "heading")), "xalign", 0.5, "justify",
                GTK_JUSTIFY_CENTER, NULL);
  if (text != NULL)
    g_object_set (gb_ui_add (self->notice, make_text (text, "dim-label")), "xalign", 0.5, "justify",
                  GTK_JUSTIFY_CENTER, NULL);
}

static GtkWidget *
make_picture (const char *icon)
{
  return g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "pixel-size", 32, "opacity", 0.5, NULL);
}

static void
explain_emptiness (GbIssuesPane *self)
{
  const GError *error = gb_issues_get_error (self->issues);

  if (error != NULL)
    show_notice (self, make_picture ("dialog-error-symbolic"), _ ("Could Not Look for Issues"),
                 error->message);
  else if (self->shown == NULL)
    show_notice (
      self,
      g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, "width-request", 24, "height-request", 24, NULL),
      _ ("Looking for Issues…"), NULL);
  else
    show_notice (self, make_picture ("system-search-symbolic"), _ ("Nothing Stands Out"),
                 gb_findings_explain_silence (self->shown));
}

static void
tell_resized (GbIssuesPane *self)
{
  g_signal_emit (self, resized_signal, 0);
}

static void
fill (GbIssuesPane *self)
{
  const GbFinding *selected = gb_issues_pane_get_selected (self);
  G_GNUC_UNUSED g_autoptr (GbFindings) old = self->shown;
  GbFindings *findings = gb_issues_get_findings (self->issues);
  gboolean had_focus =
    gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL || gtk_widget_is_focus (GTK_WIDGET (self));
  guint count = findings != NULL ? findings->items->len : 0;
  g_autofree char *identity = selected != NULL && count > 0 ? gb_finding_identify (selected) : NULL;
  const GbFinding *same = identity != NULL ? gb_findings_find (findings, identity) : NULL;

  self->is_filling = TRUE;
  self->shown = findings != NULL ? gb_findings_ref (findings) : NULL;
  gb_ui_empty_box (GTK_WIDGET (self->list));
  gb_ui_empty_box (self->notice);
  gb_ui_empty_box (self->checks);
  for (guint i = 0; i < count; i++)
    {
      GtkWidget *row = make_row (findings->items->pdata[i]);

      gtk_list_box_append (self->list, row);
      if (findings->items->pdata[i] == same)
        gtk_list_box_select_row (self->list, GTK_LIST_BOX_ROW (row));
    }
  if (count == 0)
    explain_emptiness (self);
  if (findings != NULL)
    {
      add_check_list (self, _ ("Looked For"), TRUE);
      add_check_list (self, _ ("Not Looked For (No Events)"), FALSE);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->list), count > 0);
  gtk_widget_set_visible (self->notice, count == 0);
  /* Beside issues, the checks would only take their room. */
  g_object_set (self->expander, "visible", findings != NULL, "expanded", count == 0, NULL);
  tell_resized (self);
  self->is_filling = FALSE;
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  if (selected != NULL)
    g_signal_emit (self, renewed_signal, 0);
}

static void
on_row_selected (GbIssuesPane *self, GtkListBoxRow *row)
{
  if (!self->is_filling && row != NULL)
    g_signal_emit (self, selected_signal, 0);
}

static void
on_row_activated (GbIssuesPane *self, GtkListBoxRow *row)
{
  gtk_list_box_select_row (self->list, row);
  g_signal_emit (self, activated_signal, 0);
}

static gboolean
gb_issues_pane_grab_focus (GtkWidget *widget)
{
  GbIssuesPane *self = GB_ISSUES_PANE (widget);
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  row = row != NULL ? row : gtk_list_box_get_row_at_index (self->list, 0);
  return gtk_widget_grab_focus (row != NULL ? GTK_WIDGET (row) : self->notice);
}

static void
gb_issues_pane_dispose (GObject *object)
{
  GbIssuesPane *self = GB_ISSUES_PANE (object);

  self->is_filling = TRUE;
  if (self->issues != NULL)
    g_signal_handlers_disconnect_by_data (self->issues, self);
  G_OBJECT_CLASS (gb_issues_pane_parent_class)->dispose (object);
  g_clear_pointer (&self->shown, gb_findings_unref);
  g_clear_object (&self->issues);
}

static void
gb_issues_pane_class_init (GbIssuesPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_issues_pane_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_issues_pane_grab_focus;
  selected_signal = gb_signal_new ("selected", klass);
  activated_signal = gb_signal_new ("activated", klass);
  renewed_signal = gb_signal_new ("renewed", klass);
  resized_signal = gb_signal_new ("resized", klass);
}

static void
gb_issues_pane_init (GbIssuesPane *self)
{
  GtkWidget *content = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, "issues");

  self->list = GTK_LIST_BOX (gb_ui_add (content, gtk_list_box_new ()));
  self->notice = gb_ui_add (content, gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, "notice"));
  self->checks = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 2, NULL);
  self->expander = GTK_EXPANDER (gb_ui_add (
    content, g_object_new (GTK_TYPE_EXPANDER, "label", _ ("What Was Checked"), "child", self->checks, NULL)));
  gtk_widget_add_css_class (GTK_WIDGET (self->expander), "checks");
  gb_ui_set_name (GTK_WIDGET (self->expander), _ ("What Was Checked"));
  gb_signal_follow (self->expander, "notify::expanded", tell_resized, self);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_widget_set_focusable (self->notice, TRUE);
  gb_ui_set_name (GTK_WIDGET (self->list), _ ("Issues"));
  gb_ui_set_name (self->notice, _ ("No Issues"));
  gb_signal_follow (self->list, "row-selected", on_row_selected, self);
  gb_signal_follow (self->list, "row-activated", on_row_activated, self);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gb_ui_add (self, gb_ui_new_list_scroller (content));
}

GbIssuesPane *
gb_issues_pane_new (GbIssues *issues)
{
  GbIssuesPane *self = g_object_new (GB_TYPE_ISSUES_PANE, NULL);

  self->issues = g_object_ref (issues);
  gb_signal_follow (issues, "changed", fill, self);
  fill (self);
  return self;
}

GtkWidget *
gb_issues_pane_get_content (GbIssuesPane *self)
{
  return gtk_widget_get_parent (GTK_WIDGET (self->list));
}

const GbFinding *
gb_issues_pane_get_selected (GbIssuesPane *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  return row != NULL ? self->shown->items->pdata[gtk_list_box_row_get_index (row)] : NULL;
}

void
gb_issues_pane_select_any (GbIssuesPane *self)
{
  if (gtk_list_box_get_selected_row (self->list) == NULL)
    gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
}

static void
show_count (GtkWidget *content, GbIssues *issues)
{
  const GbFindings *findings = gb_issues_get_findings (issues);
  guint count = findings != NULL ? findings->items->len : 0;

  gb_ui_empty_box (content);
  if (count == 0)
    {
      gb_ui_add (content, gtk_label_new (findings != NULL ? _ ("No Issues") : _ ("Issues")));
      return;
    }

  const GbFinding *first = findings->items->pdata[0];
  g_autofree char *text = g_strdup_printf (ngettext ("%u Issue", "%u Issues", count), count);
  g_autoptr (GString) title = g_string_new ("· ");

  gb_text_append_printable (title, first->title);
  gb_ui_add (content, make_icon (first->urgency));
  gb_ui_add (content, gtk_label_new (text));
  g_object_set (gb_ui_add (content, gtk_label_new (title->str)), "ellipsize", PANGO_ELLIPSIZE_END,
                "max-width-chars", 56, NULL);
}

GtkWidget *
gb_issues_button_new (GbIssues *issues, const char *action)
{
  GtkWidget *content = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, NULL);

  gb_signal_follow (issues, "changed", show_count, content);
  show_count (content, issues);
  return g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", content, "has-frame", FALSE, "focus-on-click", FALSE,
                       "action-name", action, "tooltip-text", _ ("Show or Hide the Issues"), NULL);
}
