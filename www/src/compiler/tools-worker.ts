import * as bindings from "../../pkg/kernelscope-tools.js";
import { serve } from "./serve.ts";

serve(bindings);
