{{ include "show" . }}
