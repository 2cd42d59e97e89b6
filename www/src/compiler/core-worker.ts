import * as bindings from "../../pkg/kernelscope.js";
import { serve } from "./serve.ts";

serve(bindings);
