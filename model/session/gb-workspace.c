#include <glib/gi18n.h>

#include "model/analysis/regions/gb-region-rules.h"
#include "model/base/gb-signal.h"
#include "model/base/gb-text.h"
#include "model/definitions/gb-table-files.h"
#include "model/profile/gb-preset-adopt.h"
#include "model/profile/gb-profile-layout.h"
#include "model/profile/gb-references.h"
#include "model/profile/gb-wpa-graphs.h"
#include "model/session/gb-other-trace.h"
#include "model/session/gb-workspace-private.h"
#include "model/table/gb-table-registry.h"
#include "model/trace/gb-folds.h"

G_DEFINE_FINAL_TYPE (GbWorkspace, gb_workspace, G_TYPE_OBJECT)

enum
{
  TRACE_CHANGED,
  TABS_CHANGED,
  PRESETS_CHANGED,
  NOTES_CHANGED,
  TAG_FILES_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
gb_workspace_finalize (GObject *object)
{
  GbWorkspace *self = GB_WORKSPACE (object);

  g_ptr_array_unref (self->tabs);
  g_array_unref (self->notes);
  g_ptr_array_unref (self->applied_presets);
  gb_library_free (self->library);
  gb_trace_unref (self->trace);
  g_free (self->used_files[GB_REFERENCE_STACK_TAGS]);
  g_free (self->used_files[GB_REFERENCE_REGIONS]);
  g_clear_pointer (&self->saved_work, gb_saved_work_free);
  g_clear_pointer (&self->packaged_profile, g_bytes_unref);
  g_free (self->packaged_panes);
  G_OBJECT_CLASS (gb_workspace_parent_class)->finalize (object);
}

static void
gb_workspace_class_init (GbWorkspaceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_workspace_finalize;
  signals[TRACE_CHANGED] = gb_signal_new ("trace-changed", klass);
  signals[TABS_CHANGED] = gb_signal_new ("tabs-changed", klass);
  signals[PRESETS_CHANGED] = gb_signal_new ("presets-changed", klass);
  signals[TAG_FILES_CHANGED] = gb_signal_new ("tag-files-changed", klass);
  signals[NOTES_CHANGED] = gb_signal_new ("notes-changed", klass);
}

static void
clear_note (gpointer note)
{
  g_free (((GbNote *) note)->title);
  g_free (((GbNote *) note)->text);
}

static void
gb_workspace_init (GbWorkspace *self)
{
  self->library = gb_library_new ();
  self->tabs = g_ptr_array_new_with_free_func (g_object_unref);
  self->notes = g_array_new (FALSE, FALSE, sizeof (GbNote));
  g_array_set_clear_func (self->notes, clear_note);
  self->applied_presets = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_preset_free);
}

const GArray *
gb_workspace_get_notes (GbWorkspace *self)
{
  return self->notes;
}

void
gb_workspace_add_note (GbWorkspace *self, GbSeverity severity, const char *title, const char *text)
{
  for (guint i = 0; i < self->notes->len; i++)
    if (g_str_equal (g_array_index (self->notes, GbNote, i).title, title) &&
        g_str_equal (g_array_index (self->notes, GbNote, i).text, text))
      return;

  GbNote note = { severity, g_strdup (title), g_strdup (text) };

  g_array_append_val (self->notes, note);
  g_signal_emit (self, signals[NOTES_CHANGED], 0);
}

void
gb_workspace_remove_notes (GbWorkspace *self, const char *title)
{
  const guint n_before = self->notes->len;

  for (guint i = n_before; i-- > 0;)
    if (g_str_equal (g_array_index (self->notes, GbNote, i).title, title))
      g_array_remove_index (self->notes, i);
  if (self->notes->len < n_before)
    g_signal_emit (self, signals[NOTES_CHANGED], 0);
}

GbWorkspace *
gb_workspace_new (GbTrace *trace)
{
  GbWorkspace *self = g_object_new (GB_TYPE_WORKSPACE, NULL);
  guint n_defects;
  const GbDefect *defects = gb_trace_get_defects (trace, &n_defects);

  self->trace = gb_trace_ref (trace);
  for (guint i = 0; i < n_defects; i++)
    {
      g_autofree char *count = gb_format_count (defects[i].count);
      g_autofree char *place = gb_defect_describe_place (&defects[i]);
      g_autofree char *title = g_strdup_printf ("%s × %s", gb_defect_get_name (defects[i].kind), count);
      g_autofree char *text = g_strjoin (" ", gb_defect_explain (defects[i].kind), place, NULL);

      gb_workspace_add_note (self,
                             gb_defect_is_damage (defects[i].kind) ? GB_SEVERITY_WARNING : GB_SEVERITY_NOTE,
                             title, g_strchomp (text));
    }
  if (self->library->user_error != NULL)
    gb_workspace_add_note (self, GB_SEVERITY_WARNING, _ ("Your presets"), self->library->user_error->message);
  g_free (gb_workspace_load_tables (self));
  return self;
}

GbTrace *
gb_workspace_get_trace (GbWorkspace *self)
{
  return self->trace;
}

void
gb_workspace_set_trace (GbWorkspace *self, GbTrace *edition)
{
  if (edition == self->trace)
    return;
  gb_trace_unref (self->trace);
  self->trace = gb_trace_ref (edition);
  for (guint i = 0; i < self->tabs->len; i++)
    gb_timeline_set_trace (gb_tab_get_timeline (self->tabs->pdata[i]), edition);
  g_signal_emit (self, signals[TRACE_CHANGED], 0);
}

GbLibrary *
gb_workspace_get_library (GbWorkspace *self)
{
  return self->library;
}

void
gb_workspace_notify_presets_changed (GbWorkspace *self)
{
  g_signal_emit (self, signals[PRESETS_CHANGED], 0);
}

const GPtrArray *
gb_workspace_get_tabs (GbWorkspace *self)
{
  return self->tabs;
}

GbTab *
gb_workspace_get_current (GbWorkspace *self)
{
  return self->current;
}

void
gb_workspace_set_current (GbWorkspace *self, GbTab *tab)
{
  if (tab == self->current)
    return;
  self->current = tab;
  g_signal_emit (self, signals[TABS_CHANGED], 0);
}

void
gb_workspace_insert_tab (GbWorkspace *self, GbTab *tab, guint position)
{
  g_object_ref (tab);
  gb_timeline_set_trace (gb_tab_get_timeline (tab), self->trace);
  g_ptr_array_remove (self->tabs, tab);
  g_ptr_array_insert (self->tabs, (gint) MIN (position, self->tabs->len), tab);
  self->current = tab;
  g_signal_emit (self, signals[TABS_CHANGED], 0);
}

void
gb_workspace_remove_tab (GbWorkspace *self, GbTab *tab)
{
  guint index;

  if (!g_ptr_array_find (self->tabs, tab, &index))
    return;
  g_ptr_array_remove_index (self->tabs, index);
  if (self->current == tab)
    self->current = self->tabs->len > 0 ? self->tabs->pdata[MIN (index, self->tabs->len - 1)] : NULL;
  g_signal_emit (self, signals[TABS_CHANGED], 0);
}

static gboolean
has_title (GbWorkspace *self, const char *title)
{
  for (guint i = 0; i < self->tabs->len; i++)
    if (g_str_equal (gb_tab_get_title (self->tabs->pdata[i]), title))
      return TRUE;
  return FALSE;
}

static gboolean
has_guid (GbWorkspace *self, const char *guid)
{
  for (guint i = 0; i < self->tabs->len; i++)
    if (g_strcmp0 (gb_tab_get_guid (self->tabs->pdata[i]), guid) == 0)
      return TRUE;
  return FALSE;
}

/* @wanted may be NULL. A title that is taken gets its number in parentheses, as it may end in one of its own.
 */
static char *
make_title (GbWorkspace *self, const char *wanted)
{
  char *title = g_strdup (wanted != NULL ? wanted : _ ("Analysis"));

  for (guint number = 2; has_title (self, title); number++)
    {
      g_free (title);
      title = wanted != NULL ? g_strdup_printf ("%s (%u)", wanted, number)
                             : g_strdup_printf ("%s %u", _ ("Analysis"), number);
    }
  return title;
}

static GbTab *
open_tab (GbWorkspace *self, GbTabState *state, guint position, GbTab *origin)
{
  g_autofree char *wanted = state->title;

  state->title = make_title (self, wanted);

  g_autoptr (GbTab) tab = gb_tab_new (self->trace, state);

  gb_tab_set_origin (tab, origin);
  gb_workspace_insert_tab (self, tab, position);
  return self->current;
}

GbTab *
gb_workspace_add_tab (GbWorkspace *self)
{
  g_autoptr (GbTabState) state = gb_tab_state_new (NULL);

  return open_tab (self, state, G_MAXUINT, NULL);
}

GbTab *
gb_workspace_duplicate_tab (GbWorkspace *self, GbTab *tab, GbRange range)
{
  g_autoptr (GbTabState) state = gb_tab_save (tab, GB_SAVE_FOR_THIS_TRACE);
  guint index = 0;

  g_ptr_array_find (self->tabs, tab, &index);
  gb_text_set (&state->guid, NULL);
  state->range = range;
  return open_tab (self, state, index + 1, NULL);
}

GbTab *
gb_workspace_open_from (GbWorkspace *self, GbTabState *state, GbTab *origin)
{
  guint index = 0;

  g_ptr_array_find (self->tabs, origin, &index);
  state->wall_clock = gb_timeline_get (gb_tab_get_timeline (origin))->wall_clock;
  state->is_answer = TRUE;
  return open_tab (self, state, index + 1, origin);
}

const GbTable *
gb_workspace_find_recorded_table (GbWorkspace *self)
{
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    if ((*table)->parameters_help == NULL && gb_table_is_recorded (*table, self->trace))
      return *table;
  return gb_tables_list ()[0];
}

GbGraphState *
gb_workspace_make_graph (GbWorkspace *self, const GbTable *table, const char *preset_name)
{
  GbGraphState *state = gb_graph_state_new (table->guid);

  state->preset = gb_preset_copy (gb_library_complete (self->library, table, NULL, preset_name));
  return state;
}

static gboolean
is_as_applied (GbWorkspace *self, const GbPreset *preset)
{
  for (guint i = 0; i < self->applied_presets->len; i++)
    if (gb_preset_equal (self->applied_presets->pdata[i], preset))
      return TRUE;
  return FALSE;
}

gboolean
gb_workspace_is_modified (GbWorkspace *self, GbGraph *graph)
{
  g_autoptr (GbPreset) preset = gb_graph_begin_edit (graph);
  GbOrigin origin;
  const GbPreset *saved =
    gb_library_find (self->library, gb_graph_get_table (graph), preset->name, &origin, NULL);

  if (saved == NULL)
    return TRUE;

  g_autoptr (GbPreset) adopted = gb_preset_adopt (saved, gb_graph_get_table (graph), preset->parameters);

  /* These differences are no edits: a profile keeps its opened rows and its series as queries, and the
   * command line's built-in presets do not fold unnamed frames. */
  if (is_as_applied (self, preset))
    {
      gb_text_set (&adopted->expansion_query, preset->expansion_query);
      gb_text_set (&adopted->selection_query, preset->selection_query);
      if (origin == GB_ORIGIN_BUILT_IN && preset->folds == NULL)
        gb_folds_set (&adopted->folds, GB_FOLD_UNNAMED_TEXT, FALSE);
    }
  return !gb_preset_equal (preset, adopted);
}

static GbGraphState *
prepare_graph (GbWorkspace *self, const GbGraphState *saved, const char *profile_name)
{
  GbGraphState *state = gb_graph_state_copy (saved);
  const GbTable *table = gb_tables_find_by_guid (state->guid);

  if (table == NULL)
    {
      g_autofree char *name = gb_wpa_graph_describe (state->guid, state->preset);
      g_autofree char *text = g_strdup_printf (
        _ ("Goldbar lacks the graph %s. It is not shown, and is kept when the profile is saved."), name);

      gb_workspace_add_note (self, GB_SEVERITY_NOTE, profile_name, text);
      return state;
    }

  g_clear_pointer (&state->preset, gb_preset_free);
  state->preset = gb_preset_copy (gb_library_complete (self->library, table, saved->preset, NULL));

  const char *absent =
    self->is_restoring ? NULL : gb_preset_drop_absent_focus (state->preset, table, self->trace);
  g_autoptr (GbPlan) plan = gb_plan_new (state->preset, table);

  if (absent != NULL)
    {
      g_autofree char *text =
        g_strdup_printf (_ ("This trace has no %s, so whole stacks are shown."), absent);

      gb_workspace_add_note (self, GB_SEVERITY_WARNING, profile_name, text);
    }
  gb_workspace_note_plan (self, plan);
  if (!is_as_applied (self, state->preset))
    g_ptr_array_add (self->applied_presets, gb_preset_copy (state->preset));
  return state;
}

void
gb_workspace_note_plan (GbWorkspace *self, const GbPlan *plan)
{
  g_autofree char *title = g_strdup_printf ("%s: %s", plan->table->name, plan->preset->name);

  for (guint i = 0; i < plan->notes->len; i++)
    gb_workspace_add_note (self,
                           plan->warning != NULL && strstr (plan->warning, plan->notes->pdata[i]) != NULL
                             ? GB_SEVERITY_WARNING
                             : GB_SEVERITY_NOTE,
                           title, plan->notes->pdata[i]);
}

static void
add_warnings (GbWorkspace *self, const char *title, const GPtrArray *sentences)
{
  for (guint i = 0; i < sentences->len; i++)
    gb_workspace_add_note (self, GB_SEVERITY_WARNING, title, sentences->pdata[i]);
}

/* NULL if they are those in use. */
static char **
list_changed_files (GbWorkspace *self, GbReferenceKind kind, const char *title)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) paths = gb_profile_list_files (self->library->presets[GB_ORIGIN_PROFILE], kind, notes);
  g_autofree char *joined = g_strjoinv ("\n", paths);

  add_warnings (self, title, notes);
  if (g_str_equal (joined, self->used_files[kind] != NULL ? self->used_files[kind] : ""))
    return NULL;
  gb_text_set (&self->used_files[kind], joined);
  return g_steal_pointer (&paths);
}

static void
use_referenced_files (GbWorkspace *self)
{
  g_auto (GStrv) tag_files = list_changed_files (self, GB_REFERENCE_STACK_TAGS, _ ("Stack tags"));
  g_auto (GStrv) region_files = list_changed_files (self, GB_REFERENCE_REGIONS, _ ("Regions"));

  if (tag_files != NULL)
    g_signal_emit (self, signals[TAG_FILES_CHANGED], 0);
  if (region_files == NULL)
    return;

  g_autoptr (GbRegionRules) rules = gb_region_rules_new ();
  g_autoptr (GbTrace) edition = gb_trace_new_edition (self->trace);

  gb_region_rules_add_files (rules, region_files);
  add_warnings (self, _ ("Regions"), rules->notes);
  gb_trace_set_regions (edition, rules);
  gb_workspace_set_trace (self, edition);
  /* The table comes and goes with them. */
  gb_workspace_notify_presets_changed (self);
}

gboolean
gb_workspace_add_regions (GbWorkspace *self, const char *path, GError **error)
{
  g_autoptr (GbRegionRules) trial = gb_region_rules_new ();

  if (!gb_region_rules_add_file (trial, path, error))
    return FALSE;
  gb_profile_add_file (self->library->presets[GB_ORIGIN_PROFILE], GB_REFERENCE_REGIONS, path);
  /* Adding a file again reads it again, for whoever is writing it. */
  gb_text_set (&self->used_files[GB_REFERENCE_REGIONS], NULL);
  use_referenced_files (self);
  return TRUE;
}

void
gb_workspace_remove_regions (GbWorkspace *self)
{
  gb_profile_remove_files (self->library->presets[GB_ORIGIN_PROFILE], GB_REFERENCE_REGIONS);
  use_referenced_files (self);
}

char **
gb_workspace_list_tag_files (GbWorkspace *self)
{
  return gb_profile_list_files (self->library->presets[GB_ORIGIN_PROFILE], GB_REFERENCE_STACK_TAGS, NULL);
}

void
gb_workspace_apply (GbWorkspace *self, const GbProfile *profile, const char *name)
{
  g_autoptr (GPtrArray) missing = g_ptr_array_new_with_free_func (g_free);
  GbTab *current = NULL;

  gb_table_files_add_profile (profile, missing);
  add_warnings (self, _ ("Table definitions"), missing);
  g_free (gb_workspace_load_tables (self));
  gb_library_add_profile (self->library, profile);
  use_referenced_files (self);
  for (guint i = 0; i < profile->tabs->len; i++)
    {
      const GbTabState *saved = profile->tabs->pdata[i];
      g_autoptr (GbTabState) state = gb_tab_state_new (saved->title);

      /* A profile that is applied twice must not give two tabs one GUID. */
      if (!has_guid (self, saved->guid))
        gb_text_set (&state->guid, saved->guid);
      state->range = saved->range;
      state->selection = saved->selection;
      state->highlight = saved->highlight;
      state->wall_clock = saved->wall_clock;
      state->is_answer = saved->is_answer;
      state->top = saved->top;
      state->comparison = g_strdup (saved->comparison);
      state->source = gb_element_ref (saved->source);
      for (guint j = 0; j < saved->graphs->len; j++)
        g_ptr_array_add (state->graphs, prepare_graph (self, saved->graphs->pdata[j], name));

      GbTab *tab = open_tab (self, state, G_MAXUINT, NULL);

      if (current == NULL || saved->is_current)
        current = tab;
    }
  if (current != NULL)
    gb_workspace_set_current (self, current);
  gb_workspace_notify_presets_changed (self);
}

GbProfile *
gb_workspace_save (GbWorkspace *self, GbSaveScope scope)
{
  const GbProfile *carried = self->library->presets[GB_ORIGIN_PROFILE];
  GbProfile *profile = gb_profile_new ();

  profile->source = gb_element_ref (carried->source);
  gb_profile_put_presets_of (profile, carried);
  for (guint i = 0; i < self->tabs->len; i++)
    {
      GbTabState *state = gb_tab_save (self->tabs->pdata[i], scope);

      state->is_current = self->tabs->pdata[i] == self->current;
      g_ptr_array_add (profile->tabs, state);
    }
  if (scope == GB_SAVE_FOR_ANY_TRACE)
    gb_profile_fit_any_trace (profile);
  return profile;
}
