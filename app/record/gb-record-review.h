/* What follows a recording while its machine is still at hand. */
#pragma once

#include "app/record/gb-record-session.h"
#include "import/gb-package-writer.h"

typedef struct
{
  gboolean must_repeat;
  const char *title;
  char *text; /* a paragraph on each line: what is wrong, and how to do better */
} GbRecordReview;

/* It imports the trace, so that it then opens at once. */
GbRecordReview *gb_record_review (const GbRecorded *recorded, GCancellable *cancellable, GError **error);
void gb_record_review_free (GbRecordReview *review);

/* A package of the trace, with the function names that are on this machine. */
GbPackageWriter *gb_record_prepare_package (const char *path, gboolean replaces, GCancellable *cancellable,
                                            GError **error);
/* Returns a sentence that names the package. */
char *gb_record_save_package (const GbPackageWriter *writer, const char *path, GCancellable *cancellable,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRecordReview, gb_record_review_free)
