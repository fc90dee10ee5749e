#include "app/window/gb-record-form.h"

#include "model/base/gb-quantity.h"
#include "widgets/controls/gb-dialogs.h"

struct _GbRecordForm
{
  AdwBin parent_instance;
  gboolean uses_wpr;
  AdwComboRow *problem;
  GtkWidget *profile;
  GtkWidget *process;
  GtkWidget *command;
  GtkWidget *output;
  GtkWidget *ring_row;
  GtkWidget *ring;
  GtkWidget *stop_group;
  GtkWidget *seconds;
  GtkWidget *cpu_percent;
  GtkWidget *cpu_seconds;
  GtkWidget *log;
  GtkWidget *pattern;
};

G_DEFINE_FINAL_TYPE (GbRecordForm, gb_record_form, ADW_TYPE_BIN)

static guint changed_signal;

/* The one with no name, after all others, stands for the user's own profile. */
static const GbScenario *
get_scenario (const GbRecordForm *self)
{
  return gb_scenarios_list () + adw_combo_row_get_selected (self->problem);
}

/* A row that is hidden does not count. */
static char *
get_text (GtkWidget *row)
{
  return g_strstrip (
    g_strdup (gtk_widget_get_visible (row) ? gtk_editable_get_text (GTK_EDITABLE (row)) : ""));
}

static char *
get_number (GtkWidget *row)
{
  g_autofree char *text = get_text (row);

  return gb_quantity_delocalize (text);
}

/* As people paste it: Explorer copies a path in quotes. */
static char *
get_path (GtkWidget *row)
{
  g_autofree char *text = get_text (row);
  const gsize length = strlen (text);

  if (length > 1 && text[0] == '"' && text[length - 1] == '"')
    return g_strndup (text + 1, length - 2);
  return g_str_has_prefix (text, "~/") ? g_build_filename (g_get_home_dir (), text + 2, NULL)
                                       : g_steal_pointer (&text);
}

/* On Windows only double quotes are special. */
static char **
split_for_windows (const char *line)
{
  g_autoptr (GRegex) word = g_regex_new ("(?:[^\\s\"]+|\"[^\"]*\"?)+", 0, 0, NULL);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (word, line, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *quoted = g_match_info_fetch (match, 0);
      g_autoptr (GString) bare = g_string_new (quoted);

      g_string_replace (bare, "\"", "", 0);
      g_strv_builder_add (words, bare->str);
    }
  return g_strv_builder_end (words);
}

static gboolean
read_command (const GbRecordForm *self, gboolean is_for_wpr, GbRecordChoices *choices, GError **error)
{
  g_autofree char *typed = get_text (self->command);

  if (!is_for_wpr)
    return *typed == '\0' || g_shell_parse_argv (typed, NULL, &choices->command, error);
  choices->command = split_for_windows (typed);
  choices->typed_command = g_strdup (g_strstrip (typed));
  return TRUE;
}

GbRecordPlan *
gb_record_form_make_plan (GbRecordForm *self, gboolean is_for_elsewhere, GError **error)
{
  const gboolean is_for_wpr = self->uses_wpr || is_for_elsewhere;
  const GbScenario *scenario = get_scenario (self);
  const gboolean takes_process = !is_for_wpr || scenario->traces_heap || scenario->name == NULL;
  g_auto (GbRecordChoices) choices = {
    .output = is_for_elsewhere ? NULL : get_path (self->output),
    .scenario = g_strdup (scenario->name),
    .profile = get_path (self->profile),
    .process = takes_process ? get_path (self->process) : NULL,
    .seconds = get_number (self->seconds),
    .cpu_percent = get_number (self->cpu_percent),
    .cpu_seconds = get_number (self->cpu_seconds),
    .log = get_path (self->log),
    .pattern = get_text (self->pattern),
    .is_ring = !scenario->is_boot && gtk_switch_get_active (GTK_SWITCH (self->ring)),
  };

  if (scenario->name == NULL && *choices.profile == '\0')
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("Choose the .wprp file."));
      return NULL;
    }
  return read_command (self, is_for_wpr, &choices, error) ? gb_record_plan_new (&choices, is_for_wpr, error)
                                                          : NULL;
}

gboolean
gb_record_form_can_record (GbRecordForm *self)
{
  return self->uses_wpr || get_scenario (self)->perf_table != NULL;
}

void
gb_record_form_renew_output (GbRecordForm *self)
{
  g_autofree char *present = get_path (self->output);

  if (*present != '\0' && !g_file_test (present, G_FILE_TEST_EXISTS))
    return;

  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name =
    g_date_time_format (now, self->uses_wpr ? "trace-%Y%m%d-%H%M%S.etl" : "trace-%Y%m%d-%H%M%S.data");
  g_autofree char *folder = *present != '\0' ? g_path_get_dirname (present) : g_strdup (g_get_home_dir ());
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *shown = g_filename_display_name (path);

  gtk_editable_set_text (GTK_EDITABLE (self->output), shown);
}

static void
show_rows (GbRecordForm *self)
{
  const GbScenario *scenario = get_scenario (self);
  GtkWidget *const not_for_boot[] = { self->command,     self->ring_row,    self->stop_group, self->seconds,
                                      self->cpu_percent, self->cpu_seconds, self->log,        self->pattern };
  const gboolean is_for_perf = !self->uses_wpr && scenario->perf_table != NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (not_for_boot); i++)
    gtk_widget_set_visible (not_for_boot[i], !scenario->is_boot);
  gtk_widget_set_visible (self->profile, scenario->name == NULL);
  g_object_set (self->process, "visible", is_for_perf || scenario->traces_heap || scenario->name == NULL,
                "title",
                is_for_perf ? _ ("Without root rights, record only this running program")
                            : _ ("Program whose heap to trace, such as app.exe"),
                NULL);
  const char *how = self->uses_wpr ? _ ("Windows will ask for an administrator")
                    : is_for_perf  ? _ ("Recorded with perf")
                                   : _ ("Only Windows can record this: copy the steps");
  g_autofree char *subtitle =
    scenario->leak_hint != NULL ? g_strjoin ("\n", _ (scenario->leak_hint), how, NULL) : g_strdup (how);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->problem), subtitle);
  g_signal_emit (self, changed_signal, 0);
}

static void
set_path (gpointer row, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);

  gtk_editable_set_text (row, shown);
}

static void
choose_file (GtkWidget *row)
{
  const GbRecordForm *self = GB_RECORD_FORM (gtk_widget_get_ancestor (row, GB_TYPE_RECORD_FORM));
  const GbFileQuestion output = { _ ("Record To"), _ ("Traces"), self->uses_wpr ? "etl" : "data", "trace" };
  const GbFileQuestion profile = { _ ("Choose a Recording Profile"), _ ("Recording Profiles"), "wprp" };
  const GbFileQuestion log = { _ ("Choose a Log"), _ ("Logs"), "log txt" };

  gb_ask_for_file (row, row == self->output ? &output : row == self->profile ? &profile : &log, set_path);
}

/* With @choice, a button of that name opens a file chooser. */
static GtkWidget *
add_entry (GtkWidget *group, const char *title, const char *choice)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", title, "activates-default", TRUE, NULL);

  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), row);
  if (choice == NULL)
    return row;

  GtkWidget *button = gb_ui_new_button ("document-open-symbolic", choice, NULL);

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (choose_file), row);
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (row), button);
  return row;
}

static GtkWidget *
make_subject_group (GbRecordForm *self)
{
  GtkWidget *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("What to Record"), "description",
                                   _ ("Only the problem and the file are needed."), "hexpand", TRUE, NULL);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (const GbScenario *scenario = gb_scenarios_list (); scenario->name != NULL; scenario++)
    gtk_string_list_append (titles, _ (scenario->title));
  gtk_string_list_append (titles, _ ("My own profile"));
  self->problem =
    g_object_new (ADW_TYPE_COMBO_ROW, "title", _ ("_Problem"), "use-underline", TRUE, "model", titles, NULL);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), GTK_WIDGET (self->problem));
  self->profile = add_entry (group, _ ("Profile (.wprp)"), _ ("Choose a Recording Profile"));
  self->output = add_entry (group, _ ("Record to"), _ ("Choose the File"));
  self->command = add_entry (group, _ ("Command to run; its end stops the recording"), NULL);
  self->process = add_entry (group, "", NULL);
  self->ring = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  self->ring_row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ("R_ing"), "use-underline", TRUE, "subtitle",
                                 _ ("Keep only the last events, to wait for a rare problem"),
                                 "activatable-widget", self->ring, NULL);
  gb_ui_set_name (self->ring, _ ("Ring"));
  adw_action_row_add_suffix (ADW_ACTION_ROW (self->ring_row), self->ring);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), self->ring_row);
  return group;
}

static void
gb_record_form_init (GbRecordForm *self)
{
  g_autofree char *wpr = gb_record_find_wpr ();
  GtkWidget *columns = g_object_new (GTK_TYPE_BOX, "spacing", 18, "homogeneous", TRUE, NULL);

  self->uses_wpr = wpr != NULL;
  gb_ui_add (columns, make_subject_group (self));
  self->stop_group =
    gb_ui_add (columns, g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("When to Stop"), "description",
                                      _ ("By hand, or at the first of these."), NULL));
  self->seconds = add_entry (self->stop_group, _ ("After this many seconds"), NULL);
  self->cpu_percent = add_entry (self->stop_group, _ ("When CPU use stays above this percentage"), NULL);
  self->cpu_seconds = add_entry (self->stop_group, _ ("…for this many seconds (5)"), NULL);
  self->log = add_entry (self->stop_group, _ ("When this log file gets a line"), _ ("Choose a Log"));
  self->pattern = add_entry (self->stop_group, _ ("…that matches this regular expression"), NULL);
  adw_bin_set_child (ADW_BIN (self), columns);
  gb_signal_follow (self->problem, "notify::selected", show_rows, self);
  show_rows (self);
  gb_record_form_renew_output (self);
}

static void
gb_record_form_class_init (GbRecordFormClass *klass)
{
  changed_signal = g_signal_new ("problem-changed", GB_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}
