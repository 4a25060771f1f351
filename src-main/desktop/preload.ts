import { contextBridge } from 'electron'

contextBridge.exposeInMainWorld('swarmdeck', {})
