#include "import/gb-tally.h"

void
gb_tally_write (const GbTally *tally, GbStoreWriter *writer)
{
  for (GbDefectKind kind = 0; kind < GB_N_DEFECT_KINDS; kind++)
    {
      const GbDefect *defect = &tally->defects[kind];
      const GbStoreCell cells[] = { GB_STORE_TEXT (gb_defect_get_name (kind)),
                                    { (gint64) defect->count },
                                    { defect->file_offset },
                                    { defect->cpu },
                                    { defect->time_ns },
                                    { defect->source } };

      if (defect->count > 0)
        gb_store_writer_insert (writer, "defect", cells);
    }
}
